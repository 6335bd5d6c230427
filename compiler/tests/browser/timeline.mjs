// Drives two timelines in Chromium: that of `overrun.prl`, and one of at least 100,000 events.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const [small, large] = process.argv.slice(2).map((path) => pathToFileURL(path).href);
const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath });
try {
    const page = await browser.newPage({ viewport: { width: 1000, height: 600 } });
    const surprises = [];
    page.on("pageerror", (error) => surprises.push(error.message));
    page.on("request", (request) => [small, large].includes(request.url()) || surprises.push(request.url()));
    const picture = () => page.locator("canvas").evaluate((canvas) => canvas.toDataURL());

    await page.goto(small);
    const cells = await page.locator("tbody tr", { hasText: "slow" }).locator("td").allTextContents();
    assert.deepEqual(cells, ["slow", "10", "2", "1", "0.0 %", "1.5 s", "2.5 s"]);
    const box = await page.locator("canvas").boundingBox();
    await page.mouse.move(box.x + 300, box.y + box.height - 15);
    assert.match(await page.locator("#tip").textContent(), /slow: waits for SEMA lock.*a\.prl:10 +REQUEST lock; ! <\/script><b>/s);
    const whole = await picture();
    await page.click("#in");
    assert.notEqual(await picture(), whole);
    await page.click("#all");
    assert.equal(await picture(), whole);
    await page.selectOption("#axis", "steps");
    assert.notEqual(await picture(), whole);

    // What keeps zooming smooth is that the work of a frame depends on the pixels, not on the events.
    await page.goto(large);
    const { events, mostShapes } = await page.locator("canvas").evaluate((canvas) => {
        const { lanes } = JSON.parse(canvas.ownerDocument.getElementById("data").textContent);
        const context = canvas.getContext("2d");
        const fillRect = context.fillRect.bind(context);
        let [shapes, mostShapes] = [0, 0];
        context.fillRect = (...corners) => fillRect(...corners, ++shapes);
        for (let turn = 0; turn < 50; ++turn, shapes = 0) {
            canvas.onwheel({ preventDefault() {}, deltaY: -1, offsetX: 500 });
            mostShapes = Math.max(mostShapes, shapes);
        }
        return { events: lanes.reduce((sum, it) => sum + it.spans.length + it.instants.length, 0), mostShapes };
    });
    assert.ok(events >= 100_000, `${events} events`);
    assert.ok(mostShapes > 500 && mostShapes < 4000, `${mostShapes} shapes in one frame`);
    assert.deepEqual(surprises, []);
} finally {
    await browser.close();
}
