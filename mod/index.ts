// Draws, runs the launcher, and carries pages to the model. promoter/keyboard/ holds the state and
// words every screen; step.py there describes what the two exchange.
import type { CommandRunInput, EngineInterface, ModelCompleteRequest, Register, TextProps } from 'claude-code'

type Key = { key: string; label: string }
type Pane = {
  keys: Key[]
  idleKeys: string[]
  input?: { label: string; value: string; submitLabel: string }
  lines: { text: string; style: keyof typeof STYLES }[]
  ifCut: string
  ifLeft: string
}
type Row = { text: string; keys: Key[]; hint: string; state: unknown }
type Step = { state: unknown; say?: string; progress?: string; ask?: ModelCompleteRequest; pane?: Pane; row?: Row }

const PANE = 'promote-memory'
const INPUT = 'Enter'
const LONGEST_RUN_MS = 600_000
const DOCKS_FROM_COLUMNS = 110
const TRANSCRIPT_LAG_MS = 400
const LOADS_WITHIN_MS = 5_000
const ROW_LASTS_PROMPTS = 3
// A mod cannot bind a chord, but may borrow one. This is ctrl+x b, which only the diff panel uses.
const ROW_CHORD = 'app:cycleDiffBase'
const STYLES = {
  plain: {},
  strong: { weight: 'bold' },
  quiet: { dimColor: true },
  context: { dimColor: true, wrap: 'truncate-end' },
  added: { color: 'success' },
  removed: { color: 'error' },
  warning: { color: 'warning' },
} satisfies Record<string, TextProps>

let shown: Step | undefined
let isSaving = false
let row: Row | undefined
let promptsLeft = 0
let hasTyped = false
// A prompt on the command line is recorded a little before the mod is loaded.
let lastTurnEnded = Date.now() - LOADS_WITHIN_MS
// The state that noticing ended with. Each turn's work waits for the one before.
let noticing = Promise.resolve<unknown>(null)

async function send($: EngineInterface, state: unknown, event: object, ...words: string[]): Promise<Step> {
  const done = await $.process.run([`${$.plugin.root}/bin/promote-memory`, 'mod', ...words], {
    stdin: JSON.stringify({ project: await $.session.root(), state, event }),
    // The first two mark Claude's shell, and this call is the user's.
    env: { CLAUDECODE: '', CLAUDE_CODE_ENTRYPOINT: '', CLAUDE_CODE_SESSION_ID: await $.session.id() },
    timeoutMs: LONGEST_RUN_MS,
  })
  if (done.exitCode) throw new Error(done.stderr)
  return JSON.parse(done.stdout) as Step
}

async function carryPages($: EngineInterface, step: Step): Promise<Step> {
  const showsProgress = step.progress !== undefined
  try {
    while (step.ask) {
      if (showsProgress) $.ui.status(step.progress)
      const reply = await $.model
        .complete({ ...step.ask, model: step.ask.model || (await $.session.model()) })
        .catch((error: unknown) => ({ isAnswered: false, error: String(error) }))
      step = await send($, step.state, { do: 'replied', reply })
    }
    return step
  } finally {
    if (showsProgress) $.ui.status(undefined)
  }
}

// A toast draws a line break as a broken character.
function showFailure($: EngineInterface, error: unknown): void {
  $.ui.toast(String(error).trim().replace(/\.?\s*\n\s*/g, '. '))
}

// Above the prompt it would get six rows of 24, so where it cannot dock it takes the window.
async function openPane($: EngineInterface, step: Step, docks = false): Promise<Step> {
  const seat = docks ? { columns: 80 } : { placement: 'full' as const }
  shown = step
  row = undefined
  const opened = await $.ui.open({ id: PANE, title: 'inbox', focus: true, closeOnEscape: true, ...seat })
  $.ui.invalidate('ui.render')
  return opened.isPlaced ? step : send($, step.state, { do: 'unplaced', said: step.say })
}

// A key counts only for the screen that it was pressed on.
async function press($: EngineInterface, seen: Step, key: string, text?: string): Promise<void> {
  if (isSaving || seen !== shown) return
  isSaving = true
  try {
    shown = await send($, seen.state, { do: 'pressed', key, text })
  } catch (error) {
    showFailure($, error)
  } finally {
    isSaving = false
  }
  $.ui.invalidate('ui.render')
  await $.ui.scroll({ in: PANE, to: 'start' })
  if (shown.pane?.input) await $.ui.focus({ requestId: PANE, key: INPUT })
}

// Without an answer, the Markdown command runs.
async function typed($: EngineInterface, e: CommandRunInput, command: string) {
  if (e.origin.kind !== 'composer') return undefined
  const first = await send($, null, { do: 'typed', command, words: e.args }).catch(() => undefined)
  if (!first) return undefined
  const docks = e.presentation.isFullscreen && e.presentation.columns >= DOCKS_FROM_COLUMNS
  const text = await carryPages($, first)
    .then(step => (step.pane ? openPane($, step, docks) : step))
    .then(step => step.say, String)
  return { text, isTextDisplayOnly: true as const }
}

function showRow($: EngineInterface, next: Row | undefined): void {
  row = next
  promptsLeft = next?.keys.length ? ROW_LASTS_PROMPTS : 1
  $.ui.invalidate('ui.render')
}

async function notice($: EngineInterface, earlier: Promise<unknown>, since: string): Promise<unknown> {
  // Asked before any wait, since /clear and /resume change both.
  const [{ transcriptPath }, conversation] = await Promise.all([$.session.info(), $.session.id()])
  const turn = { do: 'turn', transcript: transcriptPath, conversation, since }
  const state = await earlier
  await $.clock.sleep(TRANSCRIPT_LAG_MS)
  const step = await carryPages($, await send($, state, turn, 'turn'))
  if (step.row) showRow($, step.row)
  return step.state
}

async function choose($: EngineInterface, seen: Row, key: string): Promise<void> {
  if (seen !== row) return
  showRow($, undefined)
  try {
    const step = await send($, seen.state, { do: 'chose', key })
    if (!step.pane) showRow($, step.row)
    else if ((await openPane($, step)).pane?.input) await $.ui.focus({ requestId: PANE, key: INPUT })
  } catch (error) {
    showFailure($, error)
  }
}

// An estimate, since the host does not say whether a pane's body overflows.
function rowsOf(pane: Pane, columns: number): number {
  const keys = pane.keys.map(({ key, label }) => `${key}: ${label}  `).join('')
  const texts = pane.lines.map(({ text, style }) => (style === 'context' ? '' : text))
  const cells = [keys, ...texts].map(text => text.replace(/[\u1100-\uffff]/g, '..').length)
  return cells.reduce((rows, count) => rows + 1 + Math.floor(count / (columns * 0.9)), 0)
}

export const register: Register = on => {
  on('command.run', { command: 'promote-memory:promote-memory' }, async ($, e, next) =>
    (await typed($, e, 'promote-memory')) ?? next(e))

  on('command.run', { command: 'promote-memory:tidy-memory' }, async ($, e, next) =>
    (await typed($, e, 'tidy-memory')) ?? next(e))

  on('prompt.submit', ($, e, next) => {
    if (e.origin.kind === 'composer') {
      hasTyped = true
      if (row && --promptsLeft <= 0) showRow($, undefined)
    }
    return next(e)
  })

  on('turn.complete', ($, e, next) => {
    if (hasTyped && !e.agentId) {
      const since = new Date(lastTurnEnded).toISOString()
      lastTurnEnded = Date.now()
      // Not awaited, and silent if it fails: a later run reads whatever it missed.
      noticing = notice($, noticing, since).catch(() => null)
    }
    return next(e)
  })

  on('ui.render', { component: 'AbovePrompt' }, ($, e, next) => {
    const seen = row
    if (!seen || e.props.hasSurvey) return next(e)
    const { Box, Button, Text } = $.ui.resolve(e)
    // The handler is awaited, because the host shows a pane only in answer to a press.
    const buttons = seen.keys.map(({ key, label }, place) => Button({
      key, label, hotkey: key, plain: true, onPress: () => choose($, seen, key),
      ...(place === 0 && { action: ROW_CHORD }),
    }))
    const hidesKeys = e.props.isFocused === false
    return Box({
      flexWrap: 'wrap',
      columnGap: 2,
      children: [
        Text({ children: seen.text }),
        hidesKeys && seen.hint && Text({ ...STYLES.quiet, children: seen.hint }),
        Box({ display: hidesKeys ? 'none' : 'flex', columnGap: 2, children: buttons }),
      ],
    })
  })

  on('ui.render', { component: 'Pane', requestId: PANE }, ($, e, next) => {
    const seen = shown
    if (!seen?.pane) return next(e)
    const { keys, idleKeys, input, lines, ifCut, ifLeft } = seen.pane
    const elements = $.ui.resolve(e)
    const { Box, Button, Text } = elements
    // A handler returns at once, or the host would hold later keys back for the next screen.
    const button = (key: string, label: string) =>
      Button({ key, label, hotkey: key, plain: true, onPress: () => void press($, seen, key) })
    const field = input && 'Input' in elements && elements.Input({
      ...input, key: INPUT, rows: 3, autoFocus: true, onSubmit: text => void press($, seen, INPUT, text),
    })
    const isCut = rowsOf(seen.pane, e.props.bodyColumns) > e.props.scroll.bodyRows
    const warning = e.props.isFocused ? isCut && ifCut : ifLeft
    return Box({
      flexDirection: 'column',
      children: [
        warning && Text({ ...STYLES.warning, children: warning }),
        field || Box({ flexWrap: 'wrap', columnGap: 2, children: keys.map(k => button(k.key, k.label)) }),
        Box({ display: 'none', children: idleKeys.map(key => button(key, key)) }),
        ...lines.map(({ text, style }) => Text({ ...STYLES[style], children: text || ' ' })),
      ],
    })
  })
}
