// The game as it will be once the server has the waiting taps. This follows Game.apply in battles/game.py, and leaves
// out what only the server's advice needs.

const differences = (before, after) => Object.fromEntries(Object.entries(after).filter(([name, value]) => value !== before[name]));

// A tap that is undone before it is sent was never made. Both are still sent, in case the server has the first.
function withoutUndone(taps) {
  const undos = taps.filter(({ command }) => taps.some(({ key }) => command === `undo ${key}`));
  return taps.filter((tap) => !undos.some((undo) => undo === tap || undo.command === `undo ${tap.key}`));
}

// `closings` has the counters as each Turn ended, and `history` has the steps that can be undone.
function replayTaps(server, taps, turnEndFormulas) {
  const values = { ...server.values, ...server.memory };
  // The server leaves out the counters that were 0.
  const zeros = Object.fromEntries(Object.keys(values).map((name) => [name, 0]));
  const closings = server.closings.map((counters) => ({ ...zeros, ...counters }));
  const history = [...server.history];

  function nextTurn(counters) {
    const next = { ...counters, turn: counters.turn + 1 };
    for (const name of server.cleared) next[name] = 0;
    for (const [name, formula] of Object.entries(turnEndFormulas)) next[name] = evaluate(formula, counters);
    return next;
  }

  // A change to an earlier Turn goes on into the later ones, as far as the end of each Turn lets it.
  function change(command) {
    const turn = command.match(/^turn-(\d+) /)?.[1] ?? values.turn;
    const turns = [...closings.slice(turn - 1), values];
    let changes = {};
    for (const [, name, sign, digits] of command.matchAll(/([\w.-]+):([+-]?)(\d+)/g)) {
      changes[name] = Math.max(0, Math.min((sign ? turns[0][name] : 0) + Number(sign + digits), server.most[name]));
    }
    for (const counters of turns) {
      const before = nextTurn(counters);
      Object.assign(counters, changes);
      changes = differences(before, nextTurn(counters));
    }
    return turns.length > 1;
  }

  // A counter that a later tap has changed waits for the server's answer.
  function undo(key) {
    const index = history.findLastIndex((step) => !key || step.key === key);
    if (index < 0) return;
    const [undone] = history.splice(index, 1);
    for (const [name, value] of Object.entries(undone.replaced)) {
      if (!history.slice(index).some((step) => name in step.replaced)) values[name] = value;
    }
    closings.splice(values.turn - 1);
  }

  for (const { key, command } of withoutUndone(taps.filter(({ key }) => !server.keys.includes(key)))) {
    const [verb, subject] = command.split(" ");
    const before = { ...values };
    let isOfThePast = verb === "opening";
    if (verb === "undo") {
      undo(subject);
      continue;
    } else if (verb === "end-turn") {
      if (subject < values.turn) continue;
      closings.push(before);
      Object.assign(values, nextTurn(values));
    } else if (!isOfThePast) {
      isOfThePast = change(command);
    }
    const replaced = differences(values, before);
    if (Object.keys(replaced).length || isOfThePast) history.push({ key, command, replaced, is_own: true });
  }
  return { values, closings, history };
}
