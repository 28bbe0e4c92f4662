# Sortroom's configuration. Every key has a default, and relative paths start at this file.

# Where scans arrive, subfolders included. For several, to split stacks or to fetch e-mail:
#   inbox:
#     - inbox
#     - path: stacks
#       split: {auto: true, drop_blank: true}
#     - imap: {host: imap.office.example, user: post, password_file: post.password}
inbox: inbox

# Where they end.
departments: departments
review: review            # unknown or doubtful senders
duplicates: duplicates    # the same bytes again
failed: failed            # files that cannot be read
trash: trash              # deleted documents, until they are erased

# A folder in which every filed scan also gets a PDF copy with searchable text.
# searchable: searchable

logos: logos              # the taught senders, as logos/<department>/<sender>/*.png
plugins: plugins          # .py files here are loaded as plugins
database: sqlite:///sortroom.db

# How to read 03/04/2024 when the document does not settle it: DMY, MDY or YMD.
# Unset, such a date is left empty.
date_order:

settle_seconds: 5         # quiet time before a file that is written in the inbox is taken
incomplete_seconds: 900   # how long an empty or cut-off file may wait before it goes to failed

# A filed scan's path inside its department.
path: '{{ date }}_{{ sender }}_{{ name }}'

# The first rule that matches decides. With none, a scan goes to its sender's department.
# rules:
#   - name: Reminders
#     when: {words: final reminder}
#     department: finance

# The rights of filed scans. Unset, they are those of any new file in the folder.
# file_mode: 640
# file_group: staff

# The index holds every department's text, so only its owner can read it. To let a group read it:
# database_group: analysts

# Each plugin's own settings.
# settings:
#   text: {languages: eng+deu}

# The review desk. It needs the link that `sortroom run` prints.
desk:
  host: 127.0.0.1
  port: 8470
