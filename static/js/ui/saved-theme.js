// A classic, blocking script, so that the first paint already has the chosen theme.
function showSavedTheme() {
  const theme = document.documentElement.dataset.theme = localStorage.getItem("theme") ?? "system";
  // These colour a phone's own bars.
  for (const colour of document.querySelectorAll("meta[data-scheme]")) {
    const scheme = colour.getAttribute("data-scheme");
    const chosen = theme === scheme ? "all" : "not all";
    colour.setAttribute("media", theme === "system" ? `(prefers-color-scheme: ${scheme})` : chosen);
  }
}

showSavedTheme();
addEventListener("storage", ({ key }) => key === "theme" && showSavedTheme());
