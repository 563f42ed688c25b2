// Draws, runs the launcher, and carries pages to the model. promoter/keyboard/ holds the state and
// words every screen; step.py there describes what the two exchange.
import type { EngineInterface, ModelCompleteRequest, Register, TextProps } from 'claude-code'

type Pane = {
  keys: { key: string; label: string }[]
  input?: { label: string; value: string; submitLabel: string }
  lines: { text: string; style: keyof typeof STYLES }[]
}
type Step = { state: unknown; say?: string; progress?: string; ask?: ModelCompleteRequest; pane?: Pane }

const PANE = 'promote-memory'
const INPUT = 'Enter'
const LONGEST_RUN_MS = 600_000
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

async function send($: EngineInterface, state: unknown, event: object): Promise<Step> {
  const done = await $.process.run([`${$.plugin.root}/bin/promote-memory`, 'mod'], {
    stdin: JSON.stringify({ project: await $.session.root(), state, event }),
    // The first two mark Claude's shell, and this call is the user's.
    env: { CLAUDECODE: '', CLAUDE_CODE_ENTRYPOINT: '', CLAUDE_CODE_SESSION_ID: await $.session.id() },
    timeoutMs: LONGEST_RUN_MS,
  })
  if (done.exitCode) throw new Error(done.stderr)
  return JSON.parse(done.stdout) as Step
}

async function carryPages($: EngineInterface, step: Step): Promise<Step> {
  try {
    while (step.ask) {
      $.ui.status(step.progress)
      const reply = await $.model
        .complete({ ...step.ask, model: step.ask.model || (await $.session.model()) })
        .catch((error: unknown) => ({ isAnswered: false, error: String(error) }))
      step = await send($, step.state, { do: 'replied', reply })
    }
    return step
  } finally {
    $.ui.status(undefined)
  }
}

async function openPane($: EngineInterface, step: Step): Promise<Step> {
  shown = step
  const { isPlaced } = await $.ui.open({
    id: PANE, title: PANE, focus: true, closeOnEscape: true, rows: 20, columns: 72,
  })
  $.ui.invalidate('ui.render')
  return isPlaced ? step : send($, step.state, { do: 'unplaced', said: step.say })
}

// A key counts only for the screen that it was pressed on.
async function press($: EngineInterface, seen: Step, key: string, text?: string): Promise<void> {
  if (isSaving || seen !== shown) return
  isSaving = true
  try {
    shown = await send($, seen.state, { do: 'pressed', key, text })
  } catch (error) {
    $.ui.toast(String(error))
  } finally {
    isSaving = false
  }
  $.ui.invalidate('ui.render')
  await $.ui.scroll({ in: PANE, to: 'start' })
  if (shown.pane?.input) await $.ui.focus({ requestId: PANE, key: INPUT })
}

// Without an answer, the Markdown command runs.
async function typed($: EngineInterface, command: string, words: string) {
  const first = await send($, null, { do: 'typed', command, words }).catch(() => undefined)
  if (!first) return undefined
  const text = await carryPages($, first)
    .then(step => (step.pane ? openPane($, step) : step))
    .then(step => step.say, String)
  return { text, isTextDisplayOnly: true as const }
}

export const register: Register = on => {
  on('command.run', { command: 'promote-memory:promote-memory' }, async ($, e, next) =>
    (e.origin.kind === 'composer' && (await typed($, 'promote-memory', e.args))) || next(e))

  on('command.run', { command: 'promote-memory:tidy-memory' }, async ($, e, next) =>
    (e.origin.kind === 'composer' && (await typed($, 'tidy-memory', e.args))) || next(e))

  on('ui.render', { component: 'Pane', requestId: PANE }, ($, e, next) => {
    const seen = shown
    if (!seen?.pane) return next(e)
    const { keys, input, lines } = seen.pane
    const elements = $.ui.resolve(e)
    const { Box, Button, Text } = elements
    // The handlers return at once: the host would hold later keys back, and give them to the next screen.
    const buttons = keys.map(({ key, label }) =>
      Button({ key, label, hotkey: key, plain: true, onPress: () => void press($, seen, key) }))
    const field = input && 'Input' in elements && elements.Input({
      ...input, key: INPUT, rows: 3, autoFocus: true, onSubmit: text => void press($, seen, INPUT, text),
    })
    return Box({
      flexDirection: 'column',
      children: [
        field || Box({ flexWrap: 'wrap', columnGap: 2, children: buttons }),
        ...lines.map(({ text, style }) => Text({ ...STYLES[style], children: text || ' ' })),
      ],
    })
  })
}
