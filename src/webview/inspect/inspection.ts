import { middleLayers } from '../../core/grounding/layers';
import type { ArrivingMaps } from '../../core/inspector/map-transfer';
import type { Host } from '../../core/inspector/protocol';
import { tokensIn, type MaskResult, type TokenRange } from '../../core/run/experiments';
import { mentionAt, type Row } from '../../core/run/maps';
import type { Region } from '../../core/run/regions';
import type { Mention, Rows, Run } from '../../core/run/run';
import { riskiestFirst } from '../../core/run/verdict';
import { visible } from '../parts/format';
import { Task } from '../parts/task';

export type Mode = 'evidence' | 'attention' | 'blobs' | 'similarity';
export type Tint = 'risk' | 'cgc' | 'ads' | 'probability';

export const only = (token: number): TokenRange => ({ first: token, last: token });
export const rangeKey = ({ first, last }: TokenRange) => `${first}:${last}`;
const clamp = (value: number, length: number) => Math.max(0, Math.min(length - 1, value));

/** What the user is looking at in a run. Every part of the inspector is a function of it. */
export class Inspection {
  /** A selection runs from where it began to the token that the keys move. */
  anchor: number;
  cursor: number;
  hovered?: number;
  mode: Mode = 'evidence';
  layer: number;
  /** Without it, the mean of all heads. */
  head?: number;
  row: Row = 'post';
  tint: Tint = 'risk';
  /** The patch that colours the answer, in place of `tint`. */
  patch?: number;
  region?: Region;
  mapHidden = false;
  headsOpen = false;

  /** Absent in a report. `engine` is the host, where it may run a model. */
  host?: Host;
  engine?: Host;
  arriving?: ArrivingMaps;
  labels: Record<string, boolean> = {};

  readonly heads: Task<Rows<Float32Array>>;
  readonly mask: Task<MaskResult>;
  readonly scoring: Task<void>;

  constructor(
    public run: Run,
    private readonly onChange: () => void,
  ) {
    const layers = middleLayers(run.model.layers);
    this.layer = layers[Math.floor(layers.length / 2)];
    this.anchor = this.cursor = riskiestFirst(run.mentions).at(0)?.token ?? 0;
    [this.heads, this.mask, this.scoring] = [new Task(onChange), new Task(onChange), new Task(onChange)];
  }

  set(change: Partial<Inspection>): void {
    Object.assign(this, change);
    this.onChange();
  }

  get selected(): TokenRange {
    return { first: Math.min(this.anchor, this.cursor), last: Math.max(this.anchor, this.cursor) };
  }

  /** What the map and the charts show: the token under the pointer, or else the selection. */
  get shown(): TokenRange {
    return this.hovered === undefined ? this.selected : only(this.hovered);
  }

  get mapsReady(): boolean {
    return this.arriving?.need(this.shown) ?? true;
  }

  select(token: number, extend = false): void {
    const cursor = clamp(token, this.run.tokens.length);
    this.set({ cursor, anchor: extend ? this.anchor : cursor, hovered: undefined });
  }

  /** The evidence map has no layers, so choosing one turns to attention. */
  showLayer(layer: number, head = this.head): void {
    const mode =
      this.mode === 'evidence' || (this.mode === 'similarity' && head !== this.head) ? 'attention' : this.mode;
    this.set({ layer: clamp(layer, this.run.model.layers), head, mode });
  }

  /** A token's mention, or the one that covers just these tokens. */
  mentionOf({ first, last }: TokenRange): Mention | undefined {
    if (first === last) return mentionAt(this.run, first);
    return this.run.mentions.find((mention) => rangeKey(this.tokensOf(mention)) === rangeKey({ first, last }));
  }

  tokensOf(mention: Mention): TokenRange {
    return tokensIn(this.run, mention) ?? only(mention.token);
  }

  /** What experiments act on: a whole mention, since its later tokens follow from its first. */
  get subject(): TokenRange {
    const mention = this.mentionOf(this.selected);
    return mention ? this.tokensOf(mention) : this.selected;
  }

  textOf({ first, last }: TokenRange): string {
    return visible(this.run.answer.slice(this.run.tokens[first].start, this.run.tokens[last].end));
  }
}
