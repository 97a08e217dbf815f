// A page with a `data-state` keeps itself current. While that state holds, only its `data-live` parts
// are replaced, so a button keeps its focus. When it changes, the page loads anew.
const state = (page) => page.querySelector("main")?.dataset.state;

async function refresh() {
  const reply = await fetch(location.href, { signal: AbortSignal.timeout(30000) });
  if (reply.status >= 500) throw new Error(reply.statusText);
  const fresh = new DOMParser().parseFromString(await reply.text(), "text/html");
  if (state(fresh) !== state(document)) {
    location.replace(location.href.split("#")[0]);
    return false;
  }
  const parts = fresh.querySelectorAll("[data-live]");
  document.querySelectorAll("[data-live]").forEach((part, at) => part.replaceWith(parts[at]));
  document.title = fresh.title;
  return true;
}

async function follow() {
  const notice = document.getElementById("away");
  for (let going = true; going; ) {
    await new Promise((wake) => setTimeout(wake, document.hidden ? 5000 : 1000));
    try {
      going = await refresh();
      notice.hidden = true;
    } catch {
      notice.hidden = false;
    }
  }
}

if (state(document)) follow();

// An empty form takes its draft's address, so that Back leads to what was entered.
if (location.pathname === "/ui/new") history.replaceState(null, "", `${document.getElementById("study").getAttribute("action")}?new=true`);

// A job that goes step by step takes the next one by itself.
document.querySelector("form[data-continue]")?.submit();
