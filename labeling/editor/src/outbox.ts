/** On pages without an editor: sends the work that one left waiting. */
import { byId, pageConfig, setText } from "./dom";
import { gettext, ngettext } from "./i18n";
import { Outbox } from "./keeping/outbox";
import { Shelf } from "./keeping/shelf";

function say(text: string): void {
  byId("outbox").hidden = false;
  setText(byId("outbox"), text);
}

const outbox = new Outbox(await Shelf.open(pageConfig<number>("outbox-user")), {
  delivered: () => say(gettext("The work that was waiting in this browser has been sent.")),
  refused: (_, { message, isLeaseOver }) =>
    say(isLeaseOver ? message : gettext("Some of your work needs a correction. Open its editor to see it.")),
  waiting(count) {
    if (count)
      say(
        ngettext(
          "%(count)s answer is waiting to be sent.",
          "%(count)s answers are waiting to be sent.",
          count,
        ),
      );
  },
});
await outbox.flush();
