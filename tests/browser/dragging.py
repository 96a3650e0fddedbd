"""A drag inside a widget's chart, wherever the widget is shown."""

from playwright.sync_api import expect


def drag_in_the_chart(page, view, twin):
    """The pointer goes where matplotlib draws a stop, and the widget must show that stop."""
    grip, stops = twin.grip, {slider.name: slider.values for slider in twin.sliders}
    view.locator(".mk-grip").hover()
    picture = view.locator("img").bounding_box()
    page.mouse.down()
    for share in (0.8, 0.2):
        names = filter(None, [grip.across, grip.up])
        wanted = {name: stops[name][int(share * len(stops[name]))] for name in names}
        point = [*map(grip.place, wanted.values()), sum(grip.ax.get_ylim()) / 2][:2]
        x, y = (grip.ax.transData - twin.figure.transFigure).transform(point)
        page.mouse.move(
            picture["x"] + x * picture["width"], picture["y"] + (1 - y) * picture["height"], steps=4
        )
        twin.set(**wanted)
        expect(view.locator(".mk-readout")).to_have_text(twin.readout, timeout=60_000)
    page.mouse.up()
