import type { Report } from './report';

type Writer = (report: Report) => AsyncIterable<string>;

/** A writer loads only when it is used. */
function format(label: string, extension: string, load: () => Promise<Writer>) {
  const write: Writer = async function* (report) {
    yield* (await load())(report);
  };
  return { label, extension, write };
}

export const FORMATS = {
  html: format('HTML report', 'html', async () => (await import('./html')).writeHtml),
  markdown: format('Markdown', 'md', async () => (await import('./markdown')).writeMarkdown),
  json: format('JSON', 'json', async () => (await import('./json')).writeJson),
  csv: format('CSV', 'csv', async () => (await import('./csv')).writeCsv),
  sarif: format('SARIF', 'sarif', async () => (await import('./sarif')).writeSarif),
  junit: format('JUnit', 'xml', async () => (await import('./junit')).writeJunit),
};

export type FormatName = keyof typeof FORMATS;
