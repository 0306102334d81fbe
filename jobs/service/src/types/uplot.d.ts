// The service serves uplot.js beside the pages' own modules, from the WebJar.
export { default } from "uplot";
