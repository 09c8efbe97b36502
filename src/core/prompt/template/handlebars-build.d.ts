// The package's main file registers a `require` hook and reads files. This build does neither.
declare module 'handlebars/dist/cjs/handlebars.js' {
  export { default } from 'handlebars';
}
