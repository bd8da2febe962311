// Text broken into lines, and the size of a node's card. The fonts are those of drawing.css.

export const LEADING = 16, PADDING = 9, BAR = 6;
const FONTS = { title: "bold 13px", note: "12px", edge: "13px" };
const FAMILY = "Helvetica, Arial, sans-serif";
const WIDEST_TEXT = 220;
const MOST_REMEMBERED = 50000;

const ruler = document.createElement("canvas").getContext("2d");
const paragraphs = new Map();

// Lines no wider than `room`, broken between words where there are any.
export function paragraph(text, kind, room = WIDEST_TEXT) {
  const key = `${kind} ${room} ${text}`;
  if (!paragraphs.has(key)) {
    if (paragraphs.size > MOST_REMEMBERED) paragraphs.clear();
    if (ruler.kind !== kind) Object.assign(ruler, { kind, font: `${FONTS[kind]} ${FAMILY}` });
    const lines = text.split("\n").flatMap((line) => wrapped(line, room));
    const width = Math.ceil(lines.reduce((most, line) => Math.max(most, widthOf(line)), 0));
    paragraphs.set(key, { lines, width, height: LEADING * lines.length });
  }
  return paragraphs.get(key);
}

const widthOf = (text) => ruler.measureText(text).width;

function wrapped(text, room) {
  if (widthOf(text) <= room) return [text];
  const pieces = text.split(/(?<=[ _-])/).flatMap((word) => (widthOf(word) > room ? [...word] : [word]));
  const lines = [""];
  for (const piece of pieces) {
    if (lines.at(-1) && widthOf((lines.at(-1) + piece).trimEnd()) > room) lines.push(piece);
    else lines[lines.length - 1] += piece;
  }
  return lines;
}

// `room` is the most that the card may take across.
export function measureCard(node, folded, room = Infinity) {
  const inner = Math.min(Math.floor(room) - 2 * PADDING, WIDEST_TEXT);
  const hidden = folded ? [`${node.leaves.toLocaleString("en")} ${node.leaves > 1 ? "leaves" : "leaf"} folded`] : [];
  const title = paragraph(node.title, "title", inner);
  const notes = paragraph([...node.notes, ...hidden].join("\n"), "note", inner);
  const mark = node.mark && paragraph(node.mark, "note", Math.min(inner, Math.max(title.width, notes.width, 120)));
  const width = Math.max(title.width, notes.width, mark?.width ?? 0, 40) + 2 * PADDING;
  const height = title.height + notes.height + PADDING + (node.mix.length ? BAR + 2 : 0) + (mark ? mark.height + 4 : 0);
  return { title, notes, mark, width, height };
}
