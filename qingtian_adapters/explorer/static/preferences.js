// Runs before the first paint, so that the page never flashes in the wrong theme or language.
{
  const root = document.documentElement;
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const follow = () => (root.dataset.theme = localStorage.theme ?? (dark.matches ? "dark" : "light"));
  dark.addEventListener("change", follow);
  follow();
  root.lang = localStorage.language ?? (navigator.language.startsWith("zh") ? "zh" : "en");
}
