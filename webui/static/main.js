// The page. Flask draws every screen; these are the few things that only a browser can do.
import { announce, offerTheFirstTap } from "./announcer.js";
import { showClock } from "./clock.js";
import { fit } from "./fit.js";
import { showLivePicture } from "./live-picture.js";
import { showPhotos } from "./photos.js";
import { afterEachDrawing, listen } from "./screen.js";
import { watchFields } from "./taps.js";
import { runWebcam } from "./webcam.js";

afterEachDrawing(
  watchFields,
  showPhotos,
  showClock,
  showLivePicture,
  runWebcam,
  announce,
  offerTheFirstTap,
  fit,
);
listen();
