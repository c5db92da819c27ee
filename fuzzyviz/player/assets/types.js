// What crosses between Python and the player. messages.py has the same types, and says what each key means.

/** @import { Animation } from "./unpack.js" */

/**
 * @typedef {object} Show
 * @property {PanelShow[]} panels
 * @property {number} steps
 * @property {Layer[]} layers
 * @property {Record<string, Rule>} rules
 * @property {Record<string, unknown>} config
 * @property {string} scene
 * @property {string} run
 * @property {Animation[]} side
 * @property {Arithmetic | null} arithmetic
 * @property {string} footnote
 * @property {LegendEntry[]} legend
 * @property {AllowedGestures} [gestures]
 * @property {string} [hint]
 * @property {Link} [link]
 * @property {Following} [following]
 * @property {number | null} [openingStep]
 * @property {number | string} [topic]
 * @property {boolean} [introduce]
 * @property {number} [reveal]
 * @property {number} [cue]
 */

/**
 * @typedef {object} PanelShow
 * @property {string} title
 * @property {string} settings
 * @property {Animation} plot
 * @property {Caption[]} steps
 * @property {Phase[]} phases
 * @property {string} ending
 * @property {number | null} m
 * @property {number | null} c
 */

/**
 * @typedef {object} Caption
 * @property {string} title
 * @property {string} [rule]
 * @property {string} [score]
 * @property {string} [shared]
 */

/**
 * @typedef {object} Phase
 * @property {string[]} words
 * @property {boolean} warmUp
 * @property {number} length
 */

/**
 * @typedef {object} Rule
 * @property {string[]} formulas
 * @property {string} words
 */

/**
 * @typedef {object} Layer
 * @property {string} name
 * @property {string} about
 */

/**
 * @typedef {object} LegendEntry
 * @property {string} mark
 * @property {string} color
 * @property {string} name
 */

/**
 * @typedef {object} Arithmetic
 * @property {string} title
 * @property {string} position
 * @property {ClusterName[]} clusters
 * @property {ArithmeticTable[]} tables
 * @property {ArithmeticStep[]} steps
 */

/**
 * @typedef {object} ClusterName
 * @property {string} name
 * @property {string} color
 */

/**
 * @typedef {object} ArithmeticStep
 * @property {number} table
 * @property {string} note
 * @property {boolean} weighs
 */

/**
 * @typedef {object} ArithmeticTable
 * @property {string[]} columns
 * @property {string[][]} rows
 * @property {Working | null} working
 */

/**
 * @typedef {object} Working
 * @property {string} formula
 * @property {Quantity[][]} clusters
 */

/**
 * @typedef {object} Quantity
 * @property {string} name
 * @property {string[][]} rows
 */

/**
 * @typedef {object} AllowedGestures
 * @property {boolean} [pick]
 * @property {string[]} [move]
 * @property {boolean} [putBack]
 * @property {boolean} [draw]
 * @property {number} [lastStroke]
 */

/**
 * @typedef {object} BlobHandles
 * @property {Pair} blob
 * @property {Pair} tip
 */

/**
 * @typedef {object} Following
 * @property {string} secret
 * @property {Record<string, number | string>} sliders
 * @property {BlobHandles[]} handles
 * @property {number} row
 * @property {number} moves
 */

/**
 * @typedef {object} Link
 * @property {number} number
 * @property {number | null} step
 */

/**
 * @typedef {object} PickReport
 * @property {number} row
 */

/**
 * @typedef {object} MoveReport
 * @property {"center" | "point" | "blob" | "tip"} kind
 * @property {number} index
 * @property {Pair} position
 * @property {number} step
 */

/**
 * @typedef {object} FrameRequest
 * @property {string} secret
 * @property {Record<string, string>} sliders
 * @property {MoveReport} [move]
 * @property {number | null} step
 * @property {boolean} isFirst
 * @property {boolean} mayBeRough
 */

/**
 * @typedef {object} Ghost
 * @property {Animation} plot
 * @property {string} words
 */

/**
 * @typedef {object} LiveFrame
 * @property {Show} [show]
 * @property {number} [step]
 * @property {BlobHandles[]} [handles]
 * @property {boolean} [isRough]
 * @property {Ghost} [ghost]
 */

/**
 * @typedef {object} DrawReport
 * @property {Stroke[]} strokes
 */

/**
 * @typedef {object} Stroke
 * @property {number} id
 * @property {Pair[]} path
 */

/** @typedef {[number, number]} Pair A position on the axes, a pixel, or a range. */
/** @typedef {{ pick: PickReport, move: MoveReport, back: true, draw: DrawReport }} Reports */
/** @typedef {<Gesture extends keyof Reports>(gesture: Gesture, report: Reports[Gesture]) => void} Reporter */

export {};
