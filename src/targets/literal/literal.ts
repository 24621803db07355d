import { changesBetween } from "../../text/changes";
import type { Rewrite, StringValue } from "../outline";
import { textOfAtoms, type Atom, type Piece, type Quoting } from "./piece";

/** An atom of the new text. It has a source if the old text had it too. */
type Draft = Omit<Atom, "source"> & { source?: string };

/** How many of the characters that follow can bear on how one is spelled. */
const LOOKAHEAD = 8;
/** What joins two pieces, with no comment. */
const BARE_GAP = /^[\s+.\\]*$/;
/** Pieces shorter than this were split for their sense, and say nothing of how wide a line may be. */
const LEAST_WIDTH = 40;

/** How pieces that stand one to a line are laid out. */
interface Layout {
  lineGap: string | undefined;
  /** Of a piece, where the old ones were wrapped in the middle of a line of text. */
  width: number;
}

/** The value of one piece, or of several that are joined. */
export function literalOf(source: string, pieces: readonly [Piece, ...Piece[]]): StringValue {
  const [{ start }, { end }] = [pieces[0], pieces.at(-1) ?? pieces[0]];
  const atoms = pieces.flatMap((piece) => piece.atoms);
  const interpolations = atoms.filter((atom) => atom.isInterpolation).map(({ text }) => text);
  const gaps = pieces.map((piece, at) => source.slice(pieces[at - 1]?.end ?? start, piece.start));
  // Pieces that stand one to a line go on doing so.
  const lineGap = gaps.find((gap) => BARE_GAP.test(gap) && gap.includes("\n"));
  const isWrapped = pieces.slice(0, -1).some(({ atoms }) => atoms.at(-1)?.text === " ");
  const widest = pieces.reduce((most, { start, end }) => Math.max(most, end - start), 0);
  const layout = { lineGap, width: isWrapped && widest >= LEAST_WIDTH ? widest : Infinity };

  function* rewrites(text: string): Iterable<Rewrite> {
    const drafts = spliced(pieces, text, interpolations);
    const ablest = pieces.find(({ quoting }) => quoting.interpolate) ?? pieces[0];
    const parts = pieces.flatMap(({ quoting, atoms, fallbacks, ...span }, at) => {
      const own = drafts[at] ?? [];
      const isSame = own.length === atoms.length && own.every((atom, index) => atom === atoms[index]);
      const gap = gaps[at] ?? "";
      // A piece that was emptied goes, unless a comment or the join's own start would go with it.
      if (!isSame && own.length === 0 && at > 0 && BARE_GAP.test(gap)) return [];
      let part = isSame ? source.slice(span.start, span.end) : spelled(own, quoting, layout);
      // One piece takes another form by itself, so that the others and the comments between them stay.
      for (const other of [...fallbacks, ablest.quoting]) part ??= spelled(unspelled(own), other, layout);
      return [gap, part];
    });
    if (!parts.includes(undefined)) yield { start, end, source: parts.join("") };

    for (const quoting of [ablest.quoting, ...ablest.fallbacks]) {
      const whole = spelled(draftsOf(text, interpolations), quoting, layout);
      if (whole !== undefined) yield { start, end, source: whole };
    }
  }
  const keepsIndentation =
    pieces.length === 1 && !pieces[0].quoting.indent && atoms.some(({ source }) => source === "\n");
  return { start, end, text: textOfAtoms(atoms), interpolations, keepsIndentation, rewrites };
}

/** Each piece's atoms in the new text. What didn't change keeps its spelling and its piece. */
function spliced(pieces: readonly Piece[], text: string, interpolations: readonly string[]): Draft[][] {
  const old = pieces.flatMap(({ atoms }, piece) => atoms.map((atom) => ({ atom, piece })));
  const changes = changesBetween(textOfAtoms(old.map(({ atom }) => atom)), text);
  const drafts = pieces.map((): Draft[] => []);
  let [offset, growth, written, next] = [0, 0, 0, 0];
  /** The piece that takes new text: where the old was removed, or else where the last atom went. */
  let [taker, hasRemoved] = [0, false];
  const writeUpTo = (end: number): void => {
    for (const draft of draftsOf(text.slice(written, end), interpolations)) drafts[taker]?.push(draft);
    written = end;
  };
  for (const { atom, piece } of old) {
    const [start, end] = [offset, (offset += atom.text.length)];
    // An atom with no text, such as a line continuation, stays ahead of what is inserted at its place.
    for (let change; (change = changes[next]) && change.end <= start && change.start < end; next++)
      growth += change.length - (change.end - change.start);
    const change = changes[next];
    if (change && change.start < end && start < change.end) {
      if (!hasRemoved) [taker, hasRemoved] = [piece, true];
      continue;
    }
    writeUpTo(start + growth);
    drafts[piece]?.push(atom);
    [written, taker, hasRemoved] = [end + growth, piece, false];
  }
  writeUpTo(text.length);
  return drafts;
}

/** Only the interpolations that the string already had are written as such: a model's text never becomes code. */
function draftsOf(text: string, interpolations: readonly string[]): Draft[] {
  const drafts: Draft[] = [];
  for (let at = 0; at < text.length; at += drafts.at(-1)?.text.length ?? 1) {
    const written = interpolations.find((one) => text.startsWith(one, at));
    drafts.push({
      text: written ?? String.fromCodePoint(text.codePointAt(at) ?? 0),
      isInterpolation: written !== undefined,
    });
  }
  return drafts;
}

function unspelled(drafts: readonly Draft[]): Draft[] {
  return drafts.flatMap(({ text, isInterpolation }) => draftsOf(text, isInterpolation ? [text] : []));
}

function spelled(drafts: readonly Draft[], quoting: Quoting, { lineGap, width }: Layout): string | undefined {
  const { open, close, spell, interpolate, indent = "", closingIndent = "" } = quoting;
  const parts = [open];
  let [startsLine, length] = [!quoting.startsInline, open.length];
  for (const [at, { text, source, isInterpolation }] of drafts.entries()) {
    const rest = drafts.slice(at + 1, at + 1 + LOOKAHEAD).map((draft) => draft.text);
    const anew = (): string | undefined =>
      isInterpolation ? interpolate?.(text) : spell(text, rest.join(""));
    // A bare quote or dollar that stays may need an escape for what now follows it, and a bare `$name` its braces.
    const runsOn = isInterpolation && !source?.endsWith("}") && /^[^\s\p{P}]|^_/u.test(rest[0] ?? "");
    const spelling = runsOn || /^["'$]$/.test(source ?? "") ? (anew() ?? source) : (source ?? anew());
    if (spelling === undefined) return undefined;
    parts.push(startsLine && text !== "\n" ? indent : "", spelling);
    startsLine = text === "\n" && spelling.endsWith("\n");
    length = startsLine ? 0 : length + spelling.length;
    if (startsLine || !lineGap) continue;
    // A blank line stays with the line before it, and so does a line that was there already.
    const next = drafts[at + 1];
    const endsLine = text === "\n" && next && next.text !== "\n" && !(source && next.source);
    const isFull =
      text === " " &&
      width < Infinity &&
      next &&
      length + wordLengthAt(drafts, at + 1) + close.length > width;
    if (!endsLine && !isFull) continue;
    parts.push(close, lineGap, open);
    length = open.length;
  }
  const beforeClose = drafts.some(({ text }) => text === "\n") ? quoting.beforeLongClose : "";
  return [...parts, startsLine ? closingIndent : "", beforeClose, close].join("");
}

/** With the space after it. */
function wordLengthAt(drafts: readonly Draft[], start: number): number {
  let length = 0;
  for (let at = start, draft; (draft = drafts[at]); at++) {
    length += (draft.source ?? draft.text).length;
    if (/^\s$/.test(draft.text)) break;
  }
  return length;
}
