// Read the bytes that packing.py wrote.

/** @typedef {Uint8Array<ArrayBuffer> | Int32Array<ArrayBuffer> | Float32Array<ArrayBuffer> | Float64Array<ArrayBuffer>} Numbers */
/** @typedef {Record<string, any>} Attributes A trace or a layout, whose keys are Plotly's to define. */
/** @typedef {{ data: Attributes[], layout: Attributes }} Animation A figure whose traces may hold tracks. */

/** @type {Record<string, new (buffer: ArrayBuffer, offset: number, length: number) => Numbers>} */
const TYPES = { uint8: Uint8Array, int32: Int32Array, float32: Float32Array, float64: Float64Array };
const HEADER_START = 8;

/** @param {number[]} numbers */
const product = (numbers) => numbers.reduce((a, b) => a * b, 1);

/** A NumPy array: its numbers in one flat run, and its shape. */
export class NdArray {
  /**
   * @param {Numbers} values
   * @param {number[]} shape
   */
  constructor(values, shape) {
    this.values = values;
    this.shape = shape;
    this.rowSize = product(shape.slice(1));
  }

  /** @param {number} index */
  row(index) {
    return this.values.subarray(index * this.rowSize, (index + 1) * this.rowSize);
  }

  /**
   * @param {number} start
   * @param {number} stop
   * @returns {NdArray | Numbers}
   */
  slice(start, stop) {
    const values = this.values.subarray(start * this.rowSize, stop * this.rowSize);
    return this.shape.length === 1 ? values : new NdArray(values, [stop - start, ...this.shape.slice(1)]);
  }
}

/** An attribute that changes from step to step: `Track` in animation.py. */
class Track {
  /**
   * @param {NdArray | Numbers} rows
   * @param {NdArray} spans
   */
  constructor(rows, spans) {
    this.rows = rows instanceof NdArray ? rows : new NdArray(rows, [rows.length]);
    this.spans = spans;
  }

  /**
   * A run that has ended holds its last step.
   * @param {number} step
   */
  at(step) {
    const [start, stop] = this.spans.row(Math.min(step, this.spans.shape[0] - 1));
    return this.rows.slice(start, stop);
  }
}

/** @param {Uint8Array<ArrayBuffer>} packed */
export async function unpack(packed) {
  return read(await inflate(packed));
}

/** @param {Uint8Array<ArrayBuffer>} deflated */
export function inflate(deflated) {
  return new Response(new Blob([deflated]).stream().pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();
}

/**
 * What was packed, from bytes that are inflated already.
 * @param {ArrayBuffer} buffer
 * @returns {any}
 */
export function read(buffer) {
  const headerLength = new DataView(buffer).getUint32(0, true);
  const header = new TextDecoder().decode(new Uint8Array(buffer, HEADER_START, headerLength));
  /** @type {(value: any) => any} */
  const revive = (value) => {
    if (typeof value !== "object" || value === null) return value;
    if (value.dtype) {
      const values = new TYPES[value.dtype](buffer, HEADER_START + headerLength + value.offset, product(value.shape));
      return value.shape.length === 1 ? values : new NdArray(values, value.shape);
    }
    for (const key of Object.keys(value)) value[key] = revive(value[key]);
    return value.track ? new Track(value.track, value.spans) : value;
  };
  return revive(JSON.parse(header));
}

/**
 * A copy of a trace, with `change` applied to each attribute that is not a plain object.
 * @param {Attributes} trace
 * @param {(value: any, name: string) => unknown} change
 * @returns {Attributes}
 */
export function mapAttributes(trace, change) {
  const entries = Object.entries(trace).map(([name, value]) => [
    name,
    value?.constructor === Object ? mapAttributes(value, change) : change(value, name),
  ]);
  return Object.fromEntries(entries);
}

/**
 * @param {Attributes} trace
 * @param {number} step
 */
export function traceAt(trace, step) {
  return mapAttributes(trace, (value) => (value instanceof Track ? value.at(step) : value));
}
