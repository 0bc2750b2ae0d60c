"""Taps about the household's boxes: calibrate one, forget one, or play with its inks."""

from msgspec import structs

from rummyscan.calibration import learning, profile_file
from rummyscan.webui import box_photos, photos, switching
from rummyscan.webui.sheets import whole_number
from rummyscan.webui.tab import Calibration, Dialog, Photo
from rummyscan.webui.taps import tiles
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
            switching.use_calibration(visit.host, profile, visit.language)
            visit.tab.calibration = None


class ForgetBox(Tap, tag="forget-box"):
    """Forget all that is known of one box."""

    box: int

    def carry_out(self, visit: Visit) -> None:
        visit.home.boxes.forget(self.box)
        visit.host.announce()


class AnswerAboutInks(Tap, tag="inks"):
    """Play with the inks that were seen, or never offer them again.

    The tap that raised the question is `waiting`, and is carried out now.
    """

    colours: str
    use: bool
    waiting: tiles.UsePhoto | tiles.Edit | tiles.TypeTiles | None = None

    def carry_out(self, visit: Visit) -> None:
        host, home, tap = visit.host, visit.home, self.waiting
        with host.lock:
            rules, before = home.rules.changed({"colours": self.colours}), host.state.revision
            if self.use:
                switching.use_rules(host, rules)
            else:
                home.boxes.refuse_inks(rules.colours, rules)
                host.announce()
            visit.look()
        if not tap:
            return
        if tap.revision == before:  # the change of inks does not outdate it
            tap = structs.replace(tap, revision=visit.state.revision)
        visit.tab.dialog = visit.tab.dialog and visit.tab.dialog.parent
        if isinstance(tap, tiles.UsePhoto):
            tap.use(visit, box_photos.resume(visit, tap.id))
        elif self.use:
            tap.carry_out(visit)
        elif isinstance(tap, tiles.TypeTiles):  # a slip of the finger, so give the text back
            typed = {"text": tap.text}
            visit.tab.dialog = Dialog("type", board=tap.board, tap=typed, parent=visit.tab.dialog)
