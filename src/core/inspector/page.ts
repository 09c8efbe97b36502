/** The inspector's page in a webview. `script` is the address of dist/webview.js, which holds its styles and icons. */
export function inspectorPage(script: string, nonce: string): string {
  return page('Patchlight', `'nonce-${nonce}'`, `<script nonce="${nonce}" src="${script}"></script>`);
}

/** The policy allows one script, and pictures that the page already holds. Nothing can be requested. */
export function page(title: string, scriptSource: string, body: string): string {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src ${scriptSource}; img-src data: blob:; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
</head>
<body>
${body}
</body>
</html>
`;
}
