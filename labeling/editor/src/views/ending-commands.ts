import type { Command } from "../commands/command";
import type { Purpose } from "../hub/protocol";
import { ENDINGS, type Ending } from "../work/endings";
import { EXITS } from "../work/exits";
import type { Conductor } from "../work/screen";

function commandFor(ending: Ending, conductor: Conductor): Command {
  return {
    label: ending.label,
    primary: ending.primary,
    final: true,
    available: (work) => ending.offered(work),
    run: (work) => void conductor.finish(work, ending),
  };
}

export function endingCommands(purpose: Purpose, conductor: Conductor): Command[] {
  const intended: Command = {
    label: "",
    keys: ["Mod+Enter"],
    unlisted: true,
    final: true,
    shown: () => false,
    available: (work) => work.intended?.offered(work) === true,
    run: (work) => work.intended && void conductor.finish(work, work.intended),
  };
  const keysOf = ({ key, primary }: Ending) => [
    ...(key ? [key] : []),
    ...(primary || purpose === "map" ? ["Mod+Enter"] : []),
  ];
  return [
    intended,
    ...ENDINGS[purpose].map((ending) => ({ ...commandFor(ending, conductor), keys: keysOf(ending) })),
  ];
}

export const exitCommands = (purpose: Purpose, conductor: Conductor): Command[] =>
  EXITS[purpose].map((ending) => commandFor(ending, conductor));
