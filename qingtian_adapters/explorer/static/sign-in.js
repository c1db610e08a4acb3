const chinese = document.documentElement.lang === "zh";
const expired = new URLSearchParams(location.search).has("expired");
const say = (id, text) => (document.getElementById(id).textContent = text);

if (expired) say("cause", chinese ? "链接已用过或已过期。" : "That link was used, or has expired.");
else if (chinese) say("cause", "尚未登录。");
if (chinese) say("step", "请在服务器上运行：");
if (location.port && location.port !== "8766") say("command", `qt ui --port ${location.port}`);

// A strict cookie is withheld from a link on another site, such as a chat's citation, but not from this page's own.
async function enterIfSignedIn() {
  const session = await fetch("/memory/session").then((reply) => reply.json(), () => ({}));
  if (session.signed_in) location.replace(location.pathname + location.search);
}

addEventListener("focus", enterIfSignedIn);
enterIfSignedIn();
