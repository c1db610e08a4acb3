// A call never throws: whatever goes wrong comes back as a failure, which no view can take for an empty result.

const failure = (code) => ({ status: "failed", error: { code, message: "" } });

const post = (name, body, signal) =>
  fetch(`/memory/api/${name}`, { method: "POST", body: JSON.stringify(body), signal });

export async function call(name, body = {}) {
  try {
    return await (await post(name, body)).json();
  } catch {
    return failure("offline");
  }
}

export async function stream(name, body, signal, onEvent) {
  try {
    const response = await post(name, body, signal);
    if (!response.headers.get("content-type").includes("ndjson")) {
      return onEvent({ event: "ended", ...(await response.json()) });
    }
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    for (let unread = "", read; !(read = await reader.read()).done; ) {
      const lines = (unread + read.value).split("\n");
      unread = lines.pop();
      for (const event of lines.map((line) => JSON.parse(line))) {
        onEvent(event);
        if (event.event === "ended") return;
      }
    }
  } catch {
    // The same as a stream that stops short.
  }
  if (!signal.aborted) onEvent({ event: "ended", ...failure("offline") });
}

// Of several calls made through one of these, only the last ever returns. One with no name just drops the others.
export function latest() {
  let count = 0;
  return async (name, body) => {
    const mine = ++count;
    const reply = name && (await call(name, body));
    return mine === count ? reply : new Promise(() => {});
  };
}
