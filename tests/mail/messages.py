import io
import zipfile
from email.message import EmailMessage


def message(subject="Invoice", sender="Billing <billing@kestrel.example>", to="post@works.example", **files):
    """An underscore in a file's name stands for a dot. No file says what type it is."""
    mail = EmailMessage()
    mail["From"], mail["To"], mail["Subject"] = sender, to, subject
    mail.set_content("Please see the attachment.")
    for name, content in files.items():
        mail.add_attachment(content, "application", "octet-stream", filename=name.replace("_", "."))
    return mail


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()
