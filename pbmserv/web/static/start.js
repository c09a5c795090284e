document.documentElement.classList.add("has-script");

showLocalTimes();
offerOwnZone();
for (const form of all("form[action=signout]")) form.onsubmit = () => kept.dropAll(new URL("boards/", location).pathname);

if (byId("map")) {
  const viewport = new Viewport();
  const turns = new Turns();
  seat?.start(turns);
  if (byId("composer")) new Composer(turns, viewport);

  const keys = {
    ArrowLeft: () => turns.step(-1),
    ArrowRight: () => turns.step(1),
    "+": () => viewport.zoomBy(ZOOM_STEP),
    "=": () => viewport.zoomBy(ZOOM_STEP),
    "-": () => viewport.zoomBy(1 / ZOOM_STEP),
  };
  document.addEventListener("keydown", (event) => {
    const isForOthers = event.altKey || event.ctrlKey || event.metaKey || event.target.matches("input, textarea, select");
    if (isForOthers || !Object.hasOwn(keys, event.key)) return;
    event.preventDefault();
    keys[event.key]();
  });
}
