// A mouse that moves once in every frame, as a real one does. Driving it from outside would time the driver.
async ({ selector, gesture, seconds }) => {
  const box = document.querySelector(selector).getBoundingClientRect();
  const frame = () => new Promise(requestAnimationFrame);
  let down = false;

  function send(kind, [x, y]) {
    const at = { clientX: box.left + x * box.width, clientY: box.top + y * box.height };
    down = kind === "down" || (down && kind !== "up");
    const event = { ...at, bubbles: true, cancelable: true, view: window, buttons: Number(down) };
    const target = document.elementFromPoint(at.clientX, at.clientY);
    target.dispatchEvent(new PointerEvent(`pointer${kind}`, { ...event, pointerId: 1, pointerType: "mouse", isPrimary: true }));
    target.dispatchEvent(new MouseEvent(`mouse${kind}`, event));
  }

  const round = (step, radius) => [0.5 + radius * Math.cos(step / 19), 0.5 + radius * Math.sin(step / 19)];
  const gestures = {
    // Strokes of 40 frames, each a third of the way round a circle.
    pan(step) {
      if (step % 40 === 0) send("down", round(step, 0.1));
      send("move", round(step, 0.1));
      if (step % 40 === 39) send("up", round(step, 0.1));
    },
    // A click every 20 frames, which makes one rectangle a second: ten times an expert's pace.
    draw(step) {
      const [x, y] = round(Math.floor(step / 60) * 9, 0.25);
      const [east, south] = [[0, 0], [0.04, 0.01], [0.02, 0.06]][Math.floor(step / 20) % 3];
      const short = (19 - (step % 20)) / 1000;
      const at = [x + east - short, y + south - short];
      send("move", at);
      if (step % 20 === 19) ["down", "up"].forEach((kind) => send(kind, at));
    },
  };

  const times = [await frame()];
  for (let step = 0; times.at(-1) - times[0] < 1000 * seconds || step % 120; step++) {
    gestures[gesture](step);
    times.push(await frame());
  }
  return times.slice(1).map((time, index) => time - times[index]);
}
