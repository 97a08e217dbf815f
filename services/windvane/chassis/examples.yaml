checkHealth: {reply: {status: ok}}
