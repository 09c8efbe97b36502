/** Whether a line is neither blank nor a comment. */
export const isRow = (line: string) => !/^\s*(#|\/\/|$)/.test(line);

/** Whether a file of several lines has a value on each. Endings are often wrong, so they only settle a doubt. */
export function isJsonLines(firstLine: string, fileName: string): boolean {
  if (/^(\{.*\}|\[.*\])$/s.test(firstLine.trim())) return true;
  return !/^([[{]$|\/\*)/.test(firstLine.trim()) && !/\.json$/i.test(fileName);
}
