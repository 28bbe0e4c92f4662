import os

from PIL import ExifTags, Image

from sortroom import specimens, testing
from sortroom_timestamp import FileDates, Timestamp


def test_the_files_time_and_exif_are_findings_but_never_the_date(tmp_path):
    exif = Image.Exif()
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = "2021:05:06 07:08:09"
    specimens.photo(stamp="").save(path := tmp_path / "photo.jpg", exif=exif)
    os.utime(path, (0, 86400))

    found = {finding.key: finding.value for finding in testing.analyze(FileDates, path)}

    assert found == {"file_time": "1970-01-02T00:00:00+00:00", "exif_time": "2021-05-06T07:08:09"}
    assert {"document_date", "stamp_date"}.isdisjoint(f.key for f in testing.analyze(Timestamp, path))
