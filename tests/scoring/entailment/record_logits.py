"""Writes logits.json with `transformers`. Run it in an environment of its own that has that and torch."""

import json
from pathlib import Path

import transformers

REPOSITORY = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
# A premise, how often it is repeated, and a hypothesis. Far tokens share buckets, and the longest is cut.
PAIRS = [
    ("Customer data is stored in Frankfurt, Germany.", 1, "Your data lives in Frankfurt."),
    ("Ada paid Ben $12.50 on 3 May.", 1, "Ben paid Ada."),
    ("The ferry leaves at noon.", 1, "The ferry has a café."),
    ("Die Fähre fährt  nicht am Sonntag. 渡轮周日停运。", 1, "Ｔhe ferry runs on Sundays 🙂"),
    ("The museum opened in 1998, and it is closed on Mondays. ", 15, "You can visit on a Monday."),
    ("Tickets cost nine euros, but children go free. ", 60, "Children pay nothing."),
]

if __name__ == "__main__":
    tokenizer = transformers.AutoTokenizer.from_pretrained(REPOSITORY)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(REPOSITORY).float()
    lines = []
    for premise, times, hypothesis in PAIRS:
        inputs = tokenizer(premise * times, hypothesis, truncation=True, max_length=384, return_tensors="pt")
        logits = [round(each, 4) for each in model(**inputs).logits[0].tolist()]
        lines.append(json.dumps([premise, times, hypothesis, logits], ensure_ascii=False))
    Path(__file__).with_name("logits.json").write_text("[\n" + ",\n".join(lines) + "\n]\n")
