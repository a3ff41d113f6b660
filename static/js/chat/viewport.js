/** Safari lays its keyboard over the page and scrolls, so the page fits itself to what is left in view. */
export function stayAboveKeyboard() {
  const viewport = visualViewport;
  if (!viewport) return;
  const { style } = document.documentElement;
  const fit = () => {
    const covered = viewport.scale === 1 && viewport.height < document.documentElement.clientHeight - 1;
    style.setProperty("--viewport-height", covered ? `${viewport.height}px` : "");
    style.setProperty("--viewport-top", covered ? `${viewport.offsetTop}px` : "");
  };
  viewport.addEventListener("resize", fit);
  viewport.addEventListener("scroll", fit);
}
