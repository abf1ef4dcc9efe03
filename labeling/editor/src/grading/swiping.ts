/** Further than this, and mostly sideways, a drag is an answer. */
const FAR_PX = 60;

/** Reports swipes with one finger, or the mouse: 0 to the left and 1 to the right. `leaning` follows one under way. */
export function listenForSwipes(
  target: HTMLElement,
  leaning: (side: 0 | 1 | null) => void,
  swiped: (side: 0 | 1) => void,
): void {
  let start: PointerEvent | null = null;
  function sideOf({ clientX, clientY, pointerId }: PointerEvent): 0 | 1 | null {
    if (start?.pointerId !== pointerId) return null;
    const [across, down] = [clientX - start.clientX, clientY - start.clientY];
    return Math.abs(across) < Math.max(FAR_PX, 1.5 * Math.abs(down)) ? null : across < 0 ? 0 : 1;
  }
  function end(event: PointerEvent): void {
    const side = event.type === "pointerup" ? sideOf(event) : null;
    start = null;
    leaning(null);
    if (side !== null) swiped(side);
  }
  // A second finger makes it a pinch.
  target.addEventListener(
    "pointerdown",
    (event) => (start = event.isPrimary && event.button === 0 ? event : null),
  );
  addEventListener("pointermove", (event) => start && leaning(sideOf(event)));
  addEventListener("pointerup", end);
  addEventListener("pointercancel", end);
}
