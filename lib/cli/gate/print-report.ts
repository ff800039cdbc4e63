import { reportAsText } from '../../report/text';
import { Report } from '../../rules/findings';
import { applyGate, Gate, Outcome, passes } from '../../rules/gate';
import { EXIT, printJson, Terminal } from '../terminal';
import { Format } from './flags';

/** Each but the default loads only when it is asked for. */
const WRITERS: Record<Format, () => Promise<(outcome: Outcome) => string | object>> = {
  text: async () => reportAsText,
  json: async () => (await import('../../report/json')).reportAsJson,
  html: async () => (await import('../../report/html/page')).reportAsHtml,
  sarif: async () => (await import('../../report/sarif')).reportAsSarif,
  junit: async () => (await import('../../report/junit')).reportAsJunit,
  markdown: async () => (await import('../../report/markdown')).reportAsMarkdown,
};

/** Returns the exit code, which no format changes. */
export async function printReport(terminal: Terminal, report: Report, gate: Gate, format: Format): Promise<number> {
  const outcome = applyGate(report, gate);
  const written = (await WRITERS[format]())(outcome);
  if (typeof written === 'string') terminal.out(written);
  else printJson(terminal, written);
  return passes(outcome) ? EXIT.ok : EXIT.found;
}
