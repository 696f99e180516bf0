/** ../rules.c, compiled and in base64, which the build puts here. */
declare const compiled: string;
export default compiled;
