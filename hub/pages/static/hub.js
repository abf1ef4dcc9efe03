// Keeps elements marked data-live up to date, and stops a slow form from being sent twice.

const POLL_MS = 3000;

// Every rendering has a new CSRF token, which is no reason to replace anything.
const content = (element) => element.outerHTML.replace(/name="csrfmiddlewaretoken" value="\w+"/g, "");
const shown = new Map([...document.querySelectorAll("[data-live]")].map((each) => [each.id, content(each)]));

async function refresh() {
  const response = await fetch(location.href);
  if (!response.ok) return;
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const [id, before] of shown) {
    const [current, next] = [document.getElementById(id), fresh.getElementById(id)];
    // The page has moved on to another step.
    if (!next) return location.reload();
    if (content(next) === before || current.matches(":has(:focus-visible), :active")) continue;
    shown.set(id, content(next));
    current.replaceWith(next);
  }
}

async function poll() {
  // A dropped network only means that the page is stale until the next try.
  if (!document.hidden) await refresh().catch(() => {});
  setTimeout(poll, POLL_MS);
}

if (shown.size) setTimeout(poll, POLL_MS);

document.addEventListener("submit", (event) => {
  const button = event.submitter;
  if (event.defaultPrevented || !button?.dataset.busy) return;
  const label = button.textContent;
  button.textContent = button.dataset.busy;
  setTimeout(() => (button.disabled = true));
  addEventListener("pageshow", () => Object.assign(button, { disabled: false, textContent: label }));
});
