
// For anywidget, after explorer.js.
export default {
  render({ model, el }) {
    const show = () => (el.innerHTML = model.get("html"));
    model.on("change:html", show);
    show();
    connectGrip(el, (stops) => {
      model.set("stops", stops);
      model.save_changes();
    });
    el.addEventListener("pointerdown", () => model.set("stops", {}), true); // a slider may have moved since
  },
};
