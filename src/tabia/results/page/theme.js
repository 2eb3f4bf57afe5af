// Pages follow the system's light or dark setting until the button overrides it.

function applyTheme(theme) {
  if (theme) document.documentElement.dataset.theme = theme;
}

// A sandboxed frame, as CI systems use for artifacts, has no storage. The choice then lasts for this page.
function withStorage(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}

applyTheme(withStorage((storage) => storage.getItem("tabia-theme")));

byId("theme").addEventListener("click", () => {
  const theme = getComputedStyle(document.documentElement).colorScheme === "dark" ? "light" : "dark";
  applyTheme(theme);
  withStorage((storage) => storage.setItem("tabia-theme", theme));
});
