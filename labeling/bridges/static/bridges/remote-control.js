// Sends JOSM its commands, one after the other. It listens on the mapper's own computer.

const commands = JSON.parse(document.getElementById("josm-commands").textContent);
const button = document.getElementById("josm-open");
const outcomes = document.querySelectorAll("[data-outcome]");

function show(outcome) {
  for (const each of outcomes) each.hidden = each.dataset.outcome !== outcome;
}

async function send() {
  for (const command of commands) {
    const response = await fetch(command).catch(() => null);
    if (!response) return "absent";
    if (!response.ok) return "refused";
  }
  return "opened";
}

button.addEventListener("click", async () => {
  show(null);
  button.disabled = true;
  show(await send());
  button.disabled = false;
});
