// Predicting, by the routes and shares of code/program.py. `row` maps an attribute to a number or to a value's
// position, and to NaN if it is missing.

// `reached` has each step that the row comes to, with its share of the row.
export function predict({ steps, classes }, row) {
  const reached = [], scores = Array(classes.length || 1).fill(0), waiting = [[0, 1]];
  while (waiting.length) {
    const [at, share] = waiting.pop(), step = steps[at];
    reached.push([step, share]);
    if (!step.routes) for (const [label, score] of step.scores) scores[label] += share * score;
    else for (const [child, part] of ways(step, row).toReversed()) waiting.push([child, share * part]);
  }
  return { reached, scores };
}

function ways({ routes, shares }, row) {
  for (const [attribute, cuts, targets, terms] of routes) {
    const value = terms.length ? terms.reduce((sum, [at, weight]) => sum + weight * row[at], 0) : row[attribute];
    const target = Number.isNaN(value) ? null : targets[cuts.filter((cut) => cut < value).length];
    if (target !== null) return [[target, 1]];
  }
  return shares;
}

export function chosenClass({ costs, costTie }, scores) {
  if (!costs) return scores.indexOf(Math.max(...scores));
  const expected = scores.map((_, answer) => scores.reduce((sum, p, k) => sum + p * costs[k][answer], 0));
  const least = Math.min(...expected);
  return expected.findIndex((cost) => cost <= least * costTie);
}

// The attributes that a step's own test reads.
export function attributesAsked({ routes = [] }) {
  return routes.slice(0, 1).flatMap(([attribute, , , terms]) => (terms.length ? terms.map(([at]) => at) : [attribute]));
}
