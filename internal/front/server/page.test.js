// Drives the page in headless Chromium. The files share one process, and so one build of graft and one browser.

import "./tests/basics.js";
import "./tests/finding.js";
import "./tests/notations.js";
import "./tests/comparing.js";
import "./tests/ellipsis.js";
import "./tests/keeping.js";
import "./tests/screens.js";
