// A classic, blocking script, so that the first paint already has the chosen theme.
document.documentElement.dataset.theme = localStorage.getItem("theme") ?? "system";
