/**
 * The page's data, as report.go writes it.
 * @typedef {[name: string, line: number, cyclomatic: number, cognitive: number, tooComplex: number, coverage: number | null]} Func
 * @typedef {{path: string, lines: number, risk: number, risks?: string[], coverage: number | null, changes: number, functions?: Func[], users?: number[]}} SourceFile
 * @typedef {{from: string, to: string, edges: number, cycle: boolean, broken: boolean}} Link
 * @typedef {{path: string, line: number, text: string, note: string}} Finding
 * @typedef {{name: string, unit: string, good: number, dates: string[], values: number[]}} Trend
 * @typedef {{id: string, title: string, date: string, agent: string, text: string, why: string, status: string, freshness: string, files: string[]}} Decision
 * @typedef {{slice: string, current_phase: string | null, gates_passed: number, complete: boolean}} Slice
 * @typedef {object} Data
 * @property {string} name
 * @property {string} commit
 * @property {string} date
 * @property {{files: number, lines: number, functions: number, complex_functions: number, duplicates: number, hotspots: number, cycles: number, violations: number, coverage: number | null}} summary
 * @property {SourceFile[]} files
 * @property {string[][]} layers
 * @property {Link[]} links
 * @property {string[][]} cycles
 * @property {Finding[]} broken
 * @property {Finding[]} fixFirst
 * @property {Trend[]} trends
 * @property {Decision[]} decisions
 * @property {{story: string, completed: string[], pending: string[], blockers: string[]}} progress
 * @property {string[]} runs
 * @property {Slice[]} slices
 * @property {string[]} warnings
 */

/**
 * A file or a folder of the treemap.
 * @typedef {{name: string, path: string, lines: number, parent: Entry | null, children: Entry[], file: SourceFile | null}} Entry
 * @typedef {{x: number, y: number, w: number, h: number}} Box
 * @typedef {Node | string | false | null | undefined} Child
 */
