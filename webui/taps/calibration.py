"""Taps that learn a box from a photo of its runs, and keep or forget it."""

from rummyscan.calibration import learning, profile_file
from rummyscan.webui import photos, switching
from rummyscan.webui.sheets import whole_number
from rummyscan.webui.tab import Calibration, Photo
from rummyscan.webui.taps.tap import Tap
from rummyscan.webui.visit import Visit


class LearnBox(Tap, tag="calibrate"):
    """Learn the box in the upload. Nothing is saved yet."""

    id: str
    preview: bool = False
    webcam: bool = False

    def carry_out(self, visit: Visit) -> None:
        visit.tab.calibration = None
        with photos.opened(visit.upload) as photo:
            result = learning.calibrate([photo], visit.rules)
            visit.preview = photos.preview_of(photo) if self.preview else None
        profile = profile_file.to_dict(result.profile.made_for(visit.rules))
        report = [str(line) for line in result.report]
        visit.tab.calibration = Calibration(
            profile, report, Photo(self.id, photo.size), self.webcam
        )


class EditBox(Tap, tag="edit-box"):
    """Take the inks' names and the regions from the form; then `mark` a region, or `save`."""

    mark: tuple[str, tuple[float, float, float, float]] | None = None
    save: bool = False

    def carry_out(self, visit: Visit) -> None:
        if not (learnt := visit.tab.calibration):
            return
        profile = learnt.profile
        for letter, ink in profile["inks"].items():
            ink["name"] = visit.fields.get(f"ink-{letter}", ink["name"]).strip()
        if self.mark:
            profile |= {"frame": list(learnt.photo.size), self.mark[0]: list(self.mark[1])}
        for name in ("table_region", "rack_region"):
            for side in range(len(profile.get(name, ()))):
                if typed := visit.fields.get(f"{name}-{side}"):
                    profile[name][side] = whole_number(typed) / 100
        if self.save:
            switching.use_stored_profile(visit.host, profile, visit.language)
            visit.tab.calibration = None


class KeepBox(Tap, tag="keep-box"):
    """Use the saved box for this game too, or `forget` it."""

    forget: bool = False

    def carry_out(self, visit: Visit) -> None:
        saved = None if self.forget else visit.home.profiles.saved
        switching.use_profile(visit.host, saved and saved.also_for(visit.rules))
