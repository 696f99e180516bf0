/* The names in the finder's GGUF file, which tools/finder writes. */
#ifndef MX_FACE_FINDER_FILE_H
#define MX_FACE_FINDER_FILE_H

#define MX_FINDER_ARCHITECTURE "microexpr-finder"
#define MX_FINDER_VERSION_KEY "microexpr.format_version"
#define MX_FINDER_DETECTOR "detector"
#define MX_FINDER_MESH "mesh"

enum { MX_FINDER_VERSION = 1 };

#endif
