# Failures of real tools, written without sight of the signature code.
# The two ways of a case provoke the same failure; different cases are different failures.
# A name starts with its tool. Everything runs offline. After editing, run capture.py cases.yaml.

- name: python-missing-module-polars
  ways:
  - command: python3 -c "import polars"
  - setup: |-
      mkdir app
      cd app
      cat > job.py <<'END'
      def run():
          import polars

      run()
      END
    command: cd app && PYTHONUNBUFFERED=1 python3 job.py

- name: python-missing-module-fastapi
  ways:
  - command: python3 -c "import fastapi"
  - setup: |-
      mkdir -p tools
      cat > tools/sync.py <<'END'
      def run():
          import fastapi

      run()
      END
    command: set -o pipefail; python3 -m tools.sync 2>&1 | tail -20

- name: python-import-name-mapping
  ways:
  - setup: echo 'from collections import Mapping' > main.py
    command: python3 main.py
  - command: |-
      python3 - <<'PY'
      import os
      from collections import Mapping
      PY

- name: python-import-name-gcd
  ways:
  - command: python3 -c "from fractions import gcd"
  - setup: |-
      mkdir -p scripts
      cat > scripts/report.py <<'END'
      import sys

      print('loading 3 inputs', flush=True)
      from fractions import gcd
      END
    command: python scripts/report.py --verbose

- name: python-keyerror-user-id
  ways:
  - command: python3 -c "row = {}; print(row['user_id'])"
  - setup: |-
      mkdir app
      cd app
      cat > job.py <<'END'
      def run():
          row = {}; print(row['user_id'])

      run()
      END
    command: cd app && PYTHONUNBUFFERED=1 python3 job.py

- name: python-keyerror-created-at
  ways:
  - command: python3 -c "row = {}; print(row['created_at'])"
  - setup: |-
      mkdir -p tools
      cat > tools/sync.py <<'END'
      def run():
          row = {}; print(row['created_at'])

      run()
      END
    command: set -o pipefail; python3 -m tools.sync 2>&1 | tail -20

- name: python-env-database-url
  ways:
  - setup: |-
      cat > main.py <<'END'
      import os; os.environ['DATABASE_URL']
      END
    command: python3 main.py
  - command: |-
      python3 - <<'PY'
      import os
      import os; os.environ['DATABASE_URL']
      PY

- name: python-env-app-region
  ways:
  - command: python3 -c "import os; os.environ['APP_REGION']"
  - setup: |-
      mkdir -p scripts
      cat > scripts/report.py <<'END'
      import sys

      print('loading 3 inputs', flush=True)
      import os; os.environ['APP_REGION']
      END
    command: python scripts/report.py --verbose

- name: python-missing-file-settings
  ways:
  - command: python3 -c "open('settings.toml')"
  - setup: |-
      mkdir app
      cd app
      cat > job.py <<'END'
      def run():
          open('settings.toml')

      run()
      END
    command: cd app && PYTHONUNBUFFERED=1 python3 job.py

- name: python-missing-file-users
  ways:
  - command: python3 -c "open('users.csv')"
  - setup: |-
      mkdir -p tools
      cat > tools/sync.py <<'END'
      def run():
          open('users.csv')

      run()
      END
    command: set -o pipefail; python3 -m tools.sync 2>&1 | tail -20

- name: python-name-pd
  ways:
  - setup: echo 'pd.DataFrame()' > main.py
    command: python3 main.py
  - command: |-
      python3 - <<'PY'
      import os
      pd.DataFrame()
      PY

- name: python-name-np
  ways:
  - command: python3 -c "np.zeros(3)"
  - setup: |-
      mkdir -p scripts
      cat > scripts/report.py <<'END'
      import sys

      print('loading 3 inputs', flush=True)
      np.zeros(3)
      END
    command: python scripts/report.py --verbose

- name: python-none-attribute-group
  ways:
  - command: python3 -c "import re; re.match('a', 'b').group(0)"
  - setup: |-
      mkdir app
      cd app
      cat > job.py <<'END'
      def run():
          import re; re.match('a', 'b').group(0)

      run()
      END
    command: cd app && PYTHONUNBUFFERED=1 python3 job.py

- name: python-none-attribute-strip
  ways:
  - command: python3 -c "{}.get('a').strip()"
  - setup: |-
      mkdir -p tools
      cat > tools/sync.py <<'END'
      def run():
          {}.get('a').strip()

      run()
      END
    command: set -o pipefail; python3 -m tools.sync 2>&1 | tail -20

- name: python-concat-str-int
  ways:
  - setup: |-
      cat > main.py <<'END'
      n = 3; print('total ' + n)
      END
    command: python3 main.py
  - command: |-
      python3 - <<'PY'
      import os
      n = 3; print('total ' + n)
      PY

- name: python-json-set
  ways:
  - command: python3 -c "import json; json.dumps({1, 2})"
  - setup: |-
      mkdir -p scripts
      cat > scripts/report.py <<'END'
      import sys

      print('loading 3 inputs', flush=True)
      import json; json.dumps({1, 2})
      END
    command: python scripts/report.py --verbose

- name: python-json-bytes
  ways:
  - command: python3 -c "import json; json.dumps(b'x')"
  - setup: |-
      mkdir app
      cd app
      cat > job.py <<'END'
      def run():
          import json; json.dumps(b'x')

      run()
      END
    command: cd app && PYTHONUNBUFFERED=1 python3 job.py

- name: python-json-empty-input
  ways:
  - command: python3 -c "import json; json.loads('')"
  - setup: |-
      mkdir -p tools
      cat > tools/sync.py <<'END'
      def run():
          import json; json.loads('')

      run()
      END
    command: set -o pipefail; python3 -m tools.sync 2>&1 | tail -20

- name: python-zero-division
  ways:
  - setup: echo 'n = 0; print(10 / n)' > main.py
    command: python3 main.py
  - command: |-
      python3 - <<'PY'
      import os
      n = 0; print(10 / n)
      PY

- name: python-list-index
  ways:
  - command: python3 -c "rows = []; rows[0]"
  - setup: |-
      mkdir -p scripts
      cat > scripts/report.py <<'END'
      import sys

      print('loading 3 inputs', flush=True)
      rows = []; rows[0]
      END
    command: python scripts/report.py --verbose

- name: python-decode-utf8
  ways:
  - command: python3 -c "bytes([255, 254]).decode()"
  - setup: |-
      mkdir app
      cd app
      cat > job.py <<'END'
      def run():
          bytes([255, 254]).decode()

      run()
      END
    command: cd app && PYTHONUNBUFFERED=1 python3 job.py

- name: python-recursion
  ways:
  - setup: |-
      cat > main.py <<'END'
      def walk(n):
          return walk(n + 1)
      walk(0)
      END
    command: python3 main.py
  - setup: |-
      mkdir -p tools
      cat > tools/sync.py <<'END'
      def run():
          def walk(n):
              return walk(n + 1)
          walk(0)

      run()
      END
    command: set -o pipefail; python3 -m tools.sync 2>&1 | tail -20

- name: python-unclosed-paren
  ways:
  - setup: echo 'print(max(1, 2)' > main.py
    command: python3 main.py
  - command: |-
      python3 - <<'PY'
      import os
      print(max(1, 2)
      PY

- name: python-regex-lookbehind
  ways:
  - command: python3 -c "import re; re.compile('(?<=a+)b')"
  - setup: |-
      mkdir -p scripts
      cat > scripts/report.py <<'END'
      import sys

      print('loading 3 inputs', flush=True)
      import re; re.compile('(?<=a+)b')
      END
    command: python scripts/report.py --verbose

- name: python-subprocess-missing-ffmpeg
  ways:
  - command: python3 -c "import subprocess; subprocess.run(['ffmpeg', '-version'])"
  - setup: |-
      mkdir app
      cd app
      cat > job.py <<'END'
      def run():
          import subprocess; subprocess.run(['ffmpeg', '-version'])

      run()
      END
    command: cd app && PYTHONUNBUFFERED=1 python3 job.py

- name: python-chained-config-error
  ways:
  - setup: |-
      cat > main.py <<'END'
      try:
          {}['profile']
      except KeyError as e:
          raise RuntimeError('no profile configured') from e
      END
    command: python3 main.py
  - setup: |-
      mkdir -p tools
      cat > tools/sync.py <<'END'
      def run():
          try:
              {}['profile']
          except KeyError as e:
              raise RuntimeError('no profile configured') from e

      run()
      END
    command: set -o pipefail; python3 -m tools.sync 2>&1 | tail -20

- name: python-address-in-use
  ways:
  - setup: |-
      cat > main.py <<'END'
      import socket
      a = socket.create_server(('127.0.0.1', 0))
      socket.create_server(a.getsockname())
      END
    command: python3 main.py
  - command: |-
      python3 - <<'PY'
      import os
      import socket
      a = socket.create_server(('127.0.0.1', 0))
      socket.create_server(a.getsockname())
      PY

- name: python-run-module-black
  ways:
  - command: python3 -m black .
  - setup: mkdir -p api/src
    command: cd api && python -m black src

- name: python-run-module-mypy
  ways:
  - command: python3 -m mypy .
  - setup: mkdir -p api/src
    command: cd api && python -m mypy src

- name: python-missing-script
  ways:
  - command: python3 manage.py migrate
  - setup: mkdir backend
    command: cd backend && python3 manage.py check

- name: python-relative-import
  ways:
  - setup: |-
      mkdir -p pkg
      echo 'from . import util' > pkg/cli.py
    command: python3 pkg/cli.py
  - setup: |-
      mkdir -p lib
      cat > lib/run.py <<'END'
      import os

      from . import util
      END
    command: cd lib && python run.py

- name: sqlite-missing-table-orders
  ways:
  - setup: |-
      cat > main.py <<'END'
      import sqlite3
      db = sqlite3.connect(":memory:")
      db.execute("create table accounts (id integer not null, email text unique)")
      db.execute("select * from orders")
      END
    command: python3 main.py
  - setup: |-
      mkdir -p scripts
      cat > scripts/report.py <<'END'
      import sys

      print('loading 3 inputs', flush=True)
      import sqlite3
      db = sqlite3.connect(":memory:")
      db.execute("create table accounts (id integer not null, email text unique)")
      db.execute("select * from orders")
      END
    command: python scripts/report.py --verbose

- name: sqlite-missing-table-invoices
  ways:
  - setup: |-
      cat > main.py <<'END'
      import sqlite3
      db = sqlite3.connect(":memory:")
      db.execute("create table accounts (id integer not null, email text unique)")
      db.execute("select * from invoices")
      END
    command: python3 main.py
  - setup: |-
      mkdir app
      cd app
      cat > job.py <<'END'
      def run():
          import sqlite3
          db = sqlite3.connect(":memory:")
          db.execute("create table accounts (id integer not null, email text unique)")
          db.execute("select * from invoices")

      run()
      END
    command: cd app && PYTHONUNBUFFERED=1 python3 job.py

- name: sqlite-missing-column-age
  ways:
  - setup: |-
      cat > main.py <<'END'
      import sqlite3
      db = sqlite3.connect(":memory:")
      db.execute("create table accounts (id integer not null, email text unique)")
      db.execute("select age from accounts")
      END
    command: python3 main.py
  - setup: |-
      mkdir -p tools
      cat > tools/sync.py <<'END'
      def run():
          import sqlite3
          db = sqlite3.connect(":memory:")
          db.execute("create table accounts (id integer not null, email text unique)")
          db.execute("select age from accounts")

      run()
      END
    command: set -o pipefail; python3 -m tools.sync 2>&1 | tail -20

- name: sqlite-missing-column-phone
  ways:
  - setup: |-
      cat > main.py <<'END'
      import sqlite3
      db = sqlite3.connect(":memory:")
      db.execute("create table accounts (id integer not null, email text unique)")
      db.execute("select phone from accounts")
      END
    command: python3 main.py
  - command: |-
      python3 - <<'PY'
      import os
      import sqlite3
      db = sqlite3.connect(":memory:")
      db.execute("create table accounts (id integer not null, email text unique)")
      db.execute("select phone from accounts")
      PY

- name: sqlite-unique-email
  ways:
  - setup: |-
      cat > main.py <<'END'
      import sqlite3
      db = sqlite3.connect(":memory:")
      db.execute("create table accounts (id integer not null, email text unique)")
      db.execute("insert into accounts values (1, 'a'), (2, 'a')")
      END
    command: python3 main.py
  - setup: |-
      mkdir -p scripts
      cat > scripts/report.py <<'END'
      import sys

      print('loading 3 inputs', flush=True)
      import sqlite3
      db = sqlite3.connect(":memory:")
      db.execute("create table accounts (id integer not null, email text unique)")
      db.execute("insert into accounts values (1, 'a'), (2, 'a')")
      END
    command: python scripts/report.py --verbose

- name: sqlite-not-null-id
  ways:
  - setup: |-
      cat > main.py <<'END'
      import sqlite3
      db = sqlite3.connect(":memory:")
      db.execute("create table accounts (id integer not null, email text unique)")
      db.execute("insert into accounts values (null, 'a')")
      END
    command: python3 main.py
  - setup: |-
      mkdir app
      cd app
      cat > job.py <<'END'
      def run():
          import sqlite3
          db = sqlite3.connect(":memory:")
          db.execute("create table accounts (id integer not null, email text unique)")
          db.execute("insert into accounts values (null, 'a')")

      run()
      END
    command: cd app && PYTHONUNBUFFERED=1 python3 job.py

- name: sqlite-locked
  ways:
  - setup: |-
      cat > main.py <<'END'
      import sqlite3
      a = sqlite3.connect('app.db')
      a.execute('begin exclusive')
      sqlite3.connect('app.db', timeout=0).execute('create table t (x)')
      END
    command: python3 main.py
  - setup: |-
      mkdir -p tools
      cat > tools/sync.py <<'END'
      def run():
          import sqlite3
          a = sqlite3.connect('app.db')
          a.execute('begin exclusive')
          sqlite3.connect('app.db', timeout=0).execute('create table t (x)')

      run()
      END
    command: set -o pipefail; python3 -m tools.sync 2>&1 | tail -20

- name: pip-missing-package-polars
  ways:
  - command: pip install --no-index polars
  - setup: |-
      mkdir -p api
      cat > api/requirements.txt <<'END'
      # runtime
      polars
      END
    command: cd api && python3 -m pip install --no-index -r requirements.txt

- name: pip-missing-package-fastapi
  ways:
  - command: pip install --no-index fastapi
  - setup: |-
      mkdir -p api
      cat > api/requirements.txt <<'END'
      # runtime
      fastapi
      END
    command: cd api && python3 -m pip install --no-index -r requirements.txt

- name: pip-missing-requirements
  ways:
  - command: pip install --no-index -r requirements.txt
  - setup: mkdir svc
    command: cd svc && python3 -m pip install -q --no-index -r requirements.txt

- name: pip-not-a-project
  ways:
  - command: pip install --no-index .
  - setup: mkdir lib
    command: cd lib && echo installing && python3 -m pip install --no-index .

- name: pip-invalid-requirement
  ways:
  - command: pip install --no-index flask=2.0
  - setup: |-
      cat > requirements.txt <<'END'
      # web
      flask=2.0
      END
    command: pip install --no-index -r requirements.txt

- name: pip-unknown-option
  ways:
  - command: pip install --no-index --save flask
  - command: python3 -m pip install --save --no-index click

- name: git-not-a-repository
  ways:
  - command: git status
  - setup: mkdir src
    command: cd src && git log --oneline -5

- name: git-missing-branch-login
  ways:
  - setup: |-
      git init -q -b main .
      echo one > notes.txt
      git add .
      git commit -qm first
    command: git checkout feature/login
  - setup: |-
      git init -q -b main repo
      cd repo
      echo alpha > notes.txt
      git add .
      git commit -qm 'Start project'
    command: cd repo && git status -sb && git checkout feature/login

- name: git-missing-branch-release
  ways:
  - setup: |-
      git init -q -b main .
      echo one > notes.txt
      git add .
      git commit -qm first
    command: git checkout release
  - setup: |-
      git init -q -b main repo
      cd repo
      echo alpha > notes.txt
      git add .
      git commit -qm 'Start project'
    command: cd repo && git status -sb && git checkout release

- name: git-missing-remote-upstream
  ways:
  - setup: |-
      git init -q -b main .
      echo one > notes.txt
      git add .
      git commit -qm first
    command: git fetch upstream
  - setup: |-
      git init -q -b main repo
      cd repo
      echo alpha > notes.txt
      git add .
      git commit -qm 'Start project'
    command: git -C repo push upstream main

- name: git-missing-remote-fork
  ways:
  - setup: |-
      git init -q -b main .
      echo one > notes.txt
      git add .
      git commit -qm first
    command: git fetch fork
  - setup: |-
      git init -q -b main repo
      cd repo
      echo alpha > notes.txt
      git add .
      git commit -qm 'Start project'
    command: git -C repo push fork main

- name: git-add-missing-changelog
  ways:
  - setup: |-
      git init -q -b main .
      echo one > notes.txt
      git add .
      git commit -qm first
    command: git add CHANGELOG.md
  - setup: |-
      git init -q -b main repo
      cd repo
      echo alpha > notes.txt
      git add .
      git commit -qm 'Start project'
    command: cd repo && git add notes.txt CHANGELOG.md && git commit -m update

- name: git-add-missing-setup
  ways:
  - setup: |-
      git init -q -b main .
      echo one > notes.txt
      git add .
      git commit -qm first
    command: git add setup.cfg
  - setup: |-
      git init -q -b main repo
      cd repo
      echo alpha > notes.txt
      git add .
      git commit -qm 'Start project'
    command: cd repo && git add notes.txt setup.cfg && git commit -m update

- name: git-branch-exists
  ways:
  - setup: |-
      git init -q -b main .
      echo one > notes.txt
      git add .
      git commit -qm first
      git branch dev
    command: git checkout -b dev
  - setup: |-
      git init -q -b main repo
      cd repo
      echo alpha > notes.txt
      git add .
      git commit -qm 'Start project'
      git branch dev
    command: git -C repo branch dev

- name: git-unknown-revision
  ways:
  - setup: |-
      git init -q -b main .
      echo one > notes.txt
      git add .
      git commit -qm first
    command: git log origin/main
  - setup: |-
      git init -q -b main repo
      cd repo
      echo alpha > notes.txt
      git add .
      git commit -qm 'Start project'
    command: cd repo && git diff origin/main --stat

- name: git-nothing-to-commit
  ways:
  - setup: |-
      git init -q -b main .
      echo one > notes.txt
      git add .
      git commit -qm first
    command: git commit -m again
  - setup: |-
      git init -q -b main repo
      cd repo
      echo alpha > notes.txt
      git add .
      git commit -qm 'Start project'
    command: cd repo && git add -A && git commit -m 'Fix typo'

- name: git-index-lock
  ways:
  - setup: |-
      git init -q -b main .
      echo one > notes.txt
      git add .
      git commit -qm first
      touch .git/index.lock
    command: git add .
  - setup: |-
      git init -q -b main repo
      cd repo
      echo alpha > notes.txt
      git add .
      git commit -qm 'Start project'
      touch .git/index.lock
    command: git -C repo commit -am wip

- name: git-merge-conflict
  ways:
  - setup: |-
      git init -q -b main .
      echo one > notes.txt
      git add .
      git commit -qm first
      git checkout -qb topic
      echo two > notes.txt
      git commit -qam two
      git checkout -q main
      echo three > notes.txt
      git commit -qam three
    command: git merge topic
  - setup: |-
      git init -q -b main repo
      cd repo
      echo alpha > notes.txt
      git add .
      git commit -qm 'Start project'
      git checkout -qb topic
      echo two > notes.txt
      git commit -qam two
      git checkout -q main
      echo three > notes.txt
      git commit -qam three
    command: cd repo && git log --oneline -2 && git merge --no-edit topic

- name: git-checkout-overwrites
  ways:
  - setup: |-
      git init -q -b main .
      echo one > notes.txt
      git add .
      git commit -qm first
      git checkout -qb topic
      echo two > notes.txt
      git commit -qam two
      git checkout -q main
      echo dirty > notes.txt
    command: git checkout topic
  - setup: |-
      git init -q -b main repo
      cd repo
      echo alpha > notes.txt
      git add .
      git commit -qm 'Start project'
      git checkout -qb topic
      echo two > notes.txt
      git commit -qam two
      git checkout -q main
      echo dirty > notes.txt
    command: git -C repo switch topic

- name: git-no-upstream
  ways:
  - setup: |-
      git init -q -b main .
      echo one > notes.txt
      git add .
      git commit -qm first
      git init -q --bare "$HOME/origin.git"
      git remote add origin "$HOME/origin.git"
    command: git push
  - setup: |-
      git init -q -b main repo
      cd repo
      echo alpha > notes.txt
      git add .
      git commit -qm 'Start project'
      git init -q --bare "$HOME/origin.git"
      git remote add origin "$HOME/origin.git"
    command: cd repo && git commit --allow-empty -m bump && git push

- name: git-push-rejected
  ways:
  - setup: |-
      git init -q -b main .
      echo one > notes.txt
      git add .
      git commit -qm first
      git init -q --bare "$HOME/origin.git"
      git remote add origin "$HOME/origin.git"
      git push -q origin main
      git commit -q --amend -m reworded
    command: git push origin main
  - setup: |-
      git init -q -b main repo
      cd repo
      echo alpha > notes.txt
      git add .
      git commit -qm 'Start project'
      git init -q --bare "$HOME/origin.git"
      git remote add origin "$HOME/origin.git"
      git push -q origin main
      git commit -q --amend -m reworded
    command: cd repo && git push -u origin main

- name: git-ignored-path
  ways:
  - setup: |-
      git init -q -b main .
      echo one > notes.txt
      git add .
      git commit -qm first
      echo '*.log' > .gitignore
      touch debug.log
    command: git add debug.log
  - setup: |-
      git init -q -b main repo
      cd repo
      echo alpha > notes.txt
      git add .
      git commit -qm 'Start project'
      echo '*.log' > .gitignore
      touch debug.log
    command: cd repo && git add notes.txt debug.log

- name: git-empty-stash
  ways:
  - setup: |-
      git init -q -b main .
      echo one > notes.txt
      git add .
      git commit -qm first
    command: git stash pop
  - setup: |-
      git init -q -b main repo
      cd repo
      echo alpha > notes.txt
      git add .
      git commit -qm 'Start project'
    command: cd repo && git status -sb && git stash apply

- name: git-remote-exists
  ways:
  - setup: |-
      git init -q -b main .
      echo one > notes.txt
      git add .
      git commit -qm first
      git init -q --bare "$HOME/origin.git"
      git remote add origin "$HOME/origin.git"
    command: git remote add origin ../a.git
  - setup: |-
      git init -q -b main repo
      cd repo
      echo alpha > notes.txt
      git add .
      git commit -qm 'Start project'
      git init -q --bare "$HOME/origin.git"
      git remote add origin "$HOME/origin.git"
    command: git -C repo remote add origin ../b.git

- name: npm-missing-script-build
  ways:
  - setup: 'echo ''{"name": "demo", "version": "1.0.0"}'' > package.json'
    command: npm --offline run build
  - setup: |-
      mkdir -p web
      echo '{"name": "web", "version": "2.1.0"}' > web/package.json
    command: cd web && CI=1 npm --offline run build

- name: npm-missing-script-lint
  ways:
  - setup: 'echo ''{"name": "demo", "version": "1.0.0"}'' > package.json'
    command: npm --offline run lint
  - setup: |-
      mkdir -p web
      echo '{"name": "web", "version": "2.1.0"}' > web/package.json
    command: cd web && CI=1 npm --offline run lint

- name: npm-uncached-express
  ways:
  - setup: 'echo ''{"name": "demo", "version": "1.0.0"}'' > package.json'
    command: npm --offline install express
  - setup: |-
      mkdir -p web
      echo '{"name": "web", "version": "2.1.0", "dependencies": {"express": "^4.0.0"}}' > web/package.json
    command: cd web && npm --offline install

- name: npm-uncached-lodash
  ways:
  - setup: 'echo ''{"name": "demo", "version": "1.0.0"}'' > package.json'
    command: npm --offline install lodash
  - setup: |-
      mkdir -p web
      echo '{"name": "web", "version": "2.1.0", "dependencies": {"lodash": "^4.0.0"}}' > web/package.json
    command: cd web && npm --offline install

- name: npm-script-missing-vite
  ways:
  - setup: 'echo ''{"name": "demo", "version": "1.0.0", "scripts": {"build": "vite build"}}'' > package.json'
    command: npm --offline run build
  - setup: |-
      mkdir -p web
      echo '{"name": "web", "version": "2.1.0", "scripts": {"dev": "vite serve"}}' > web/package.json
    command: cd web && npm --offline run dev

- name: npm-script-missing-webpack
  ways:
  - setup: 'echo ''{"name": "demo", "version": "1.0.0", "scripts": {"build": "webpack build"}}'' > package.json'
    command: npm --offline run build
  - setup: |-
      mkdir -p web
      echo '{"name": "web", "version": "2.1.0", "scripts": {"dev": "webpack serve"}}' > web/package.json
    command: cd web && npm --offline run dev

- name: npm-no-package-json
  ways:
  - command: npm --offline run start
  - setup: mkdir web
    command: cd web && npm --offline test

- name: npm-ci-without-lockfile
  ways:
  - setup: 'echo ''{"name": "demo", "version": "1.0.0"}'' > package.json'
    command: npm --offline ci
  - setup: |-
      mkdir -p web
      echo '{"name": "web", "version": "2.1.0"}' > web/package.json
    command: cd web && npm --offline ci --ignore-scripts

- name: npm-invalid-package-json
  ways:
  - setup: 'echo ''{"name": "demo",}'' > package.json'
    command: npm --offline install
  - setup: |-
      mkdir -p web
      echo '{"name": "web", "private": true,}' > web/package.json
    command: cd web && npm --offline install

- name: node-missing-module-express
  ways:
  - command: node -e "require('express')"
  - setup: |-
      mkdir -p src
      cat > src/server.js <<'END'
      console.log('starting');

      function main() {
          require('express')
      }
      main();
      END
    command: NODE_ENV=production node src/server.js

- name: node-missing-module-dotenv
  ways:
  - command: node -e "require('dotenv')"
  - setup: |-
      mkdir -p src
      cat > src/server.js <<'END'
      console.log('starting');

      function main() {
          require('dotenv')
      }
      main();
      END
    command: cd src && node server.js

- name: node-undefined-property-map
  ways:
  - command: node -e "const data = {}; data.items.map"
  - setup: |-
      mkdir -p src
      cat > src/server.js <<'END'
      console.log('starting');

      function main() {
          const data = {}; data.items.map
      }
      main();
      END
    command: NODE_ENV=production node src/server.js

- name: node-undefined-property-length
  ways:
  - command: node -e "const data = {}; data.items.length"
  - setup: |-
      mkdir -p src
      cat > src/server.js <<'END'
      console.log('starting');

      function main() {
          const data = {}; data.items.length
      }
      main();
      END
    command: cd src && node server.js

- name: node-undefined-name-window
  ways:
  - command: node -e "window.title"
  - setup: |-
      mkdir -p src
      cat > src/server.js <<'END'
      console.log('starting');

      function main() {
          window.title
      }
      main();
      END
    command: NODE_ENV=production node src/server.js

- name: node-undefined-name-document
  ways:
  - command: node -e "document.title"
  - setup: |-
      mkdir -p src
      cat > src/server.js <<'END'
      console.log('starting');

      function main() {
          document.title
      }
      main();
      END
    command: cd src && node server.js

- name: node-missing-file
  ways:
  - command: node -e "require('fs').readFileSync('config.json')"
  - setup: |-
      mkdir -p src
      cat > src/server.js <<'END'
      console.log('starting');

      function main() {
          require('fs').readFileSync('config.json')
      }
      main();
      END
    command: NODE_ENV=production node src/server.js

- name: node-json-is-html
  ways:
  - command: node -e "JSON.parse('<html>')"
  - setup: |-
      mkdir -p src
      cat > src/server.js <<'END'
      console.log('starting');

      function main() {
          JSON.parse('<html>')
      }
      main();
      END
    command: cd src && node server.js

- name: node-const-assignment
  ways:
  - command: node -e "const n = 1; n = 2"
  - setup: |-
      mkdir -p src
      cat > src/server.js <<'END'
      console.log('starting');

      function main() {
          const n = 1; n = 2
      }
      main();
      END
    command: NODE_ENV=production node src/server.js

- name: node-address-in-use
  ways:
  - command: node -e "const net = require('net'); const a = net.createServer().listen(0, '127.0.0.1', () => net.createServer().listen(a.address().port, '127.0.0.1'))"
  - setup: |-
      mkdir -p src
      cat > src/server.js <<'END'
      console.log('starting');

      function main() {
          const net = require('net'); const a = net.createServer().listen(0, '127.0.0.1', () => net.createServer().listen(a.address().port, '127.0.0.1'))
      }
      main();
      END
    command: cd src && node server.js

- name: node-missing-esm-package-zod
  ways:
  - setup: echo 'import x from "zod";' > index.mjs
    command: node index.mjs
  - setup: |-
      mkdir -p cli
      cat > cli/run.mjs <<'END'
      import fs from "node:fs";
      import x from "zod";
      END
    command: cd cli && node run.mjs

- name: node-missing-esm-package-chalk
  ways:
  - setup: echo 'import x from "chalk";' > index.mjs
    command: node index.mjs
  - setup: |-
      mkdir -p cli
      cat > cli/run.mjs <<'END'
      import fs from "node:fs";
      import x from "chalk";
      END
    command: cd cli && node run.mjs

- name: node-require-in-esm
  ways:
  - setup: echo 'require("fs");' > index.mjs
    command: node index.mjs
  - setup: |-
      mkdir -p cli
      cat > cli/run.mjs <<'END'
      console.log("ready");
      const fs = require("fs");
      END
    command: node cli/run.mjs

- name: gcc-missing-header-mpi
  ways:
  - setup: |-
      cat > main.c <<'END'
      #include <mpi.h>
      int main(void) {  }
      END
    command: gcc main.c
  - setup: "mkdir -p src\ncat > src/tool.c <<'END'\n/* Entry point. */\n#include <stddef.h>\n#include <mpi.h>\n\nint main(void) {\n    \n    return 0;\n}\nEND\necho 'tool: ; gcc src/tool.c -o tool' > Makefile"
    command: make

- name: gcc-missing-header-portaudio
  ways:
  - setup: |-
      cat > main.c <<'END'
      #include <portaudio.h>
      int main(void) {  }
      END
    command: gcc main.c
  - setup: "mkdir -p src\ncat > src/tool.c <<'END'\n/* Entry point. */\n#include <stddef.h>\n#include <portaudio.h>\n\nint main(void) {\n    \n    return 0;\n}\nEND"
    command: cd src && gcc -g tool.c -o tool && ./tool

- name: gcc-undefined-symbol-parse-config
  ways:
  - setup: |-
      cat > main.c <<'END'
      void parse_config(void);
      int main(void) { parse_config(); }
      END
    command: gcc main.c
  - setup: |-
      mkdir -p src
      cat > src/tool.c <<'END'
      /* Entry point. */
      #include <stddef.h>
      void parse_config(void);

      int main(void) {
          parse_config();
          return 0;
      }
      END
    command: cd src && gcc -g tool.c -o tool && ./tool

- name: gcc-undefined-symbol-open-store
  ways:
  - setup: |-
      cat > main.c <<'END'
      void open_store(void);
      int main(void) { open_store(); }
      END
    command: gcc main.c
  - setup: |-
      mkdir -p src
      cat > src/tool.c <<'END'
      /* Entry point. */
      #include <stddef.h>
      void open_store(void);

      int main(void) {
          open_store();
          return 0;
      }
      END
      echo 'tool: ; gcc src/tool.c -o tool' > Makefile
    command: make

- name: gcc-missing-library-portaudio
  ways:
  - setup: echo 'int main(void) {  }' > main.c
    command: gcc main.c -lportaudio
  - setup: "mkdir -p src\ncat > src/tool.c <<'END'\n/* Entry point. */\n#include <stddef.h>\n\nint main(void) {\n    \n    return 0;\n}\nEND"
    command: cd src && gcc -g tool.c -o tool -lportaudio && ./tool

- name: gcc-missing-library-rdkafka
  ways:
  - setup: echo 'int main(void) {  }' > main.c
    command: gcc main.c -lrdkafka
  - setup: "mkdir -p src\ncat > src/tool.c <<'END'\n/* Entry point. */\n#include <stddef.h>\n\nint main(void) {\n    \n    return 0;\n}\nEND"
    command: cd src && gcc -g tool.c -o tool -lrdkafka && ./tool

- name: gcc-undeclared-count
  ways:
  - setup: echo 'int main(void) { count = 1; }' > main.c
    command: gcc main.c
  - setup: |-
      mkdir -p src
      cat > src/tool.c <<'END'
      /* Entry point. */
      #include <stddef.h>

      int main(void) {
          count = 1;
          return 0;
      }
      END
      echo 'tool: ; gcc src/tool.c -o tool' > Makefile
    command: make

- name: gcc-undeclared-limit
  ways:
  - setup: echo 'int main(void) { limit = 1; }' > main.c
    command: gcc main.c
  - setup: |-
      mkdir -p src
      cat > src/tool.c <<'END'
      /* Entry point. */
      #include <stddef.h>

      int main(void) {
          limit = 1;
          return 0;
      }
      END
    command: cd src && gcc -g tool.c -o tool && ./tool

- name: gcc-missing-semicolon
  ways:
  - setup: echo 'int main(void) { int x = 1 return x; }' > main.c
    command: gcc main.c
  - setup: |-
      mkdir -p src
      cat > src/tool.c <<'END'
      /* Entry point. */
      #include <stddef.h>

      int main(void) {
          int x = 1 return x;
          return 0;
      }
      END
    command: cd src && gcc -g tool.c -o tool && ./tool

- name: gcc-werror-unused
  ways:
  - setup: echo 'int main(void) { int spare; }' > main.c
    command: gcc main.c -Wall -Werror
  - setup: |-
      mkdir -p src
      cat > src/tool.c <<'END'
      /* Entry point. */
      #include <stddef.h>

      int main(void) {
          int spare;
          return 0;
      }
      END
      echo 'tool: ; gcc src/tool.c -o tool -Wall -Werror' > Makefile
    command: make

- name: gcc-unknown-flag
  ways:
  - setup: echo 'int main(void) {  }' > main.c
    command: gcc main.c -fcolor-diagnostics
  - setup: "mkdir -p src\ncat > src/tool.c <<'END'\n/* Entry point. */\n#include <stddef.h>\n\nint main(void) {\n    \n    return 0;\n}\nEND"
    command: cd src && gcc -g tool.c -o tool -fcolor-diagnostics && ./tool

- name: g++-missing-include-vector
  ways:
  - setup: echo 'int main(void) { std::vector<int> v; }' > main.cpp
    command: g++ main.cpp
  - setup: |-
      mkdir -p src
      cat > src/tool.cpp <<'END'
      /* Entry point. */
      #include <stddef.h>

      int main(void) {
          std::vector<int> v;
          return 0;
      }
      END
    command: cd src && g++ -g tool.cpp -o tool && ./tool

- name: g++-missing-include-map
  ways:
  - setup: echo 'int main(void) { std::map<int, int> v; }' > main.cpp
    command: g++ main.cpp
  - setup: |-
      mkdir -p src
      cat > src/tool.cpp <<'END'
      /* Entry point. */
      #include <stddef.h>

      int main(void) {
          std::map<int, int> v;
          return 0;
      }
      END
      echo 'tool: ; g++ src/tool.cpp -o tool' > Makefile
    command: make

- name: g++-missing-member-size
  ways:
  - setup: |-
      cat > main.cpp <<'END'
      struct Box {};
      int main(void) { Box b; b.size(); }
      END
    command: g++ main.cpp
  - setup: |-
      mkdir -p src
      cat > src/tool.cpp <<'END'
      /* Entry point. */
      #include <stddef.h>
      struct Box {};

      int main(void) {
          Box b; b.size();
          return 0;
      }
      END
    command: cd src && g++ -g tool.cpp -o tool && ./tool

- name: g++-missing-member-clear
  ways:
  - setup: |-
      cat > main.cpp <<'END'
      struct Box {};
      int main(void) { Box b; b.clear(); }
      END
    command: g++ main.cpp
  - setup: |-
      mkdir -p src
      cat > src/tool.cpp <<'END'
      /* Entry point. */
      #include <stddef.h>
      struct Box {};

      int main(void) {
          Box b; b.clear();
          return 0;
      }
      END
    command: cd src && g++ -g tool.cpp -o tool && ./tool

- name: g++-private-member
  ways:
  - setup: |-
      cat > main.cpp <<'END'
      class Box { int id; };
      int main(void) { Box b; b.id = 1; }
      END
    command: g++ main.cpp
  - setup: |-
      mkdir -p src
      cat > src/tool.cpp <<'END'
      /* Entry point. */
      #include <stddef.h>
      class Box { int id; };

      int main(void) {
          Box b; b.id = 1;
          return 0;
      }
      END
      echo 'tool: ; g++ src/tool.cpp -o tool' > Makefile
    command: make

- name: g++-undefined-method
  ways:
  - setup: |-
      cat > main.cpp <<'END'
      struct Box { void open(); };
      int main(void) { Box b; b.open(); }
      END
    command: g++ main.cpp
  - setup: |-
      mkdir -p src
      cat > src/tool.cpp <<'END'
      /* Entry point. */
      #include <stddef.h>
      struct Box { void open(); };

      int main(void) {
          Box b; b.open();
          return 0;
      }
      END
    command: cd src && g++ -g tool.cpp -o tool && ./tool

- name: g++-copy-unique-ptr
  ways:
  - setup: |-
      cat > main.cpp <<'END'
      #include <memory>
      #include <vector>
      int main(void) { std::vector<std::unique_ptr<int>> a; auto b = a; }
      END
    command: g++ main.cpp
  - setup: |-
      mkdir -p src
      cat > src/tool.cpp <<'END'
      /* Entry point. */
      #include <stddef.h>
      #include <memory>
      #include <vector>

      int main(void) {
          std::vector<std::unique_ptr<int>> a; auto b = a;
          return 0;
      }
      END
    command: cd src && g++ -g tool.cpp -o tool && ./tool

- name: make-missing-target-install
  ways:
  - setup: 'echo ''all: ; @true'' > Makefile'
    command: make install
  - setup: |-
      mkdir -p lib
      echo 'all: ; @echo built' > lib/Makefile
    command: make -C lib all install

- name: make-missing-target-docs
  ways:
  - setup: 'echo ''all: ; @true'' > Makefile'
    command: make docs
  - setup: |-
      mkdir -p lib
      echo 'all: ; @echo built' > lib/Makefile
    command: make -C lib all docs

- name: make-no-makefile
  ways:
  - command: make
  - setup: mkdir build
    command: cd build && make -j4

- name: make-missing-separator
  ways:
  - setup: |-
      cat > Makefile <<'END'
      all:
          echo hi
      END
    command: make
  - setup: |-
      mkdir -p lib
      cat > lib/Makefile <<'END'
      CC = gcc

      build:
          echo hi
      END
    command: make -C lib build

- name: make-missing-tool-protoc
  ways:
  - setup: 'echo ''all: ; protoc --version'' > Makefile'
    command: make
  - setup: |-
      mkdir -p lib
      cat > lib/Makefile <<'END'
      OUT = out

      gen: ; @protoc input
      END
    command: make -C lib gen

- name: make-missing-tool-pandoc
  ways:
  - setup: 'echo ''all: ; pandoc --version'' > Makefile'
    command: make
  - setup: |-
      mkdir -p lib
      cat > lib/Makefile <<'END'
      OUT = out

      gen: ; @pandoc input
      END
    command: make -C lib gen

- name: cmake-missing-package-catch2
  ways:
  - setup: |-
      cat > CMakeLists.txt <<'END'
      cmake_minimum_required(VERSION 3.16)
      project(demo NONE)
      find_package(Catch2 REQUIRED)
      END
    command: cmake -S . -B build
  - setup: |-
      cat > CMakeLists.txt <<'END'
      cmake_minimum_required(VERSION 3.16)
      project(engine C)

      set(CMAKE_C_STANDARD 11)
      find_package(Catch2 REQUIRED)
      END
    command: mkdir out && cd out && cmake .. && make

- name: cmake-missing-package-spdlog
  ways:
  - setup: |-
      cat > CMakeLists.txt <<'END'
      cmake_minimum_required(VERSION 3.16)
      project(demo NONE)
      find_package(spdlog REQUIRED)
      END
    command: cmake -S . -B build
  - setup: |-
      cat > CMakeLists.txt <<'END'
      cmake_minimum_required(VERSION 3.16)
      project(engine C)

      set(CMAKE_C_STANDARD 11)
      find_package(spdlog REQUIRED)
      END
    command: mkdir out && cd out && cmake .. && make

- name: cmake-unknown-command
  ways:
  - setup: |-
      cat > CMakeLists.txt <<'END'
      cmake_minimum_required(VERSION 3.16)
      project(demo NONE)
      FetchContent_Declare(dep)
      END
    command: cmake -S . -B build
  - setup: |-
      cat > CMakeLists.txt <<'END'
      cmake_minimum_required(VERSION 3.16)
      project(engine C)

      set(CMAKE_C_STANDARD 11)
      FetchContent_Declare(dep)
      END
    command: mkdir out && cd out && cmake .. && make

- name: cmake-missing-source
  ways:
  - setup: |-
      cat > CMakeLists.txt <<'END'
      cmake_minimum_required(VERSION 3.16)
      project(demo C)
      add_executable(app app.c)
      END
    command: cmake -S . -B build
  - setup: |-
      cat > CMakeLists.txt <<'END'
      cmake_minimum_required(VERSION 3.16)
      project(engine C)

      set(CMAKE_C_STANDARD 11)
      add_executable(app app.c)
      END
    command: mkdir out && cd out && cmake .. && make

- name: cmake-missing-subdirectory
  ways:
  - setup: |-
      cat > CMakeLists.txt <<'END'
      cmake_minimum_required(VERSION 3.16)
      project(demo NONE)
      add_subdirectory(vendor)
      END
    command: cmake -S . -B build
  - setup: |-
      cat > CMakeLists.txt <<'END'
      cmake_minimum_required(VERSION 3.16)
      project(engine C)

      set(CMAKE_C_STANDARD 11)
      add_subdirectory(vendor)
      END
    command: mkdir out && cd out && cmake .. && make

- name: cmake-no-cmakelists
  ways:
  - command: cmake .
  - setup: mkdir src
    command: cmake -S src -B build

- name: rustc-unresolved-import-serde
  ways:
  - setup: echo 'fn main() { use serde::Thing; }' > demo.rs
    command: rustc --edition 2021 demo.rs
  - setup: |-
      mkdir -p app
      cat > app/Cargo.toml <<'END'
      [package]
      name = "app"
      version = "0.1.0"
      edition = "2021"
      END
      mkdir -p app/src
      cat > app/src/main.rs <<'END'
      fn main() {
          println!("start");
          use serde::Thing;
      }
      END
    command: cd app && cargo --offline build

- name: rustc-unresolved-import-tokio
  ways:
  - setup: echo 'fn main() { use tokio::Thing; }' > demo.rs
    command: rustc --edition 2021 demo.rs
  - setup: |-
      mkdir -p app
      cat > app/Cargo.toml <<'END'
      [package]
      name = "app"
      version = "0.1.0"
      edition = "2021"
      END
      mkdir -p app/src
      cat > app/src/main.rs <<'END'
      fn main() {
          println!("start");
          use tokio::Thing;
      }
      END
    command: cd app && cargo --offline build

- name: rustc-unknown-value-total
  ways:
  - setup: echo 'fn main() { let _x = total; }' > demo.rs
    command: rustc --edition 2021 demo.rs
  - setup: |-
      mkdir -p app
      cat > app/Cargo.toml <<'END'
      [package]
      name = "app"
      version = "0.1.0"
      edition = "2021"
      END
      mkdir -p app/src
      cat > app/src/main.rs <<'END'
      fn main() {
          println!("start");
          let _x = total;
      }
      END
    command: cd app && cargo --offline build

- name: rustc-unknown-value-config
  ways:
  - setup: echo 'fn main() { let _x = config; }' > demo.rs
    command: rustc --edition 2021 demo.rs
  - setup: |-
      mkdir -p app
      cat > app/Cargo.toml <<'END'
      [package]
      name = "app"
      version = "0.1.0"
      edition = "2021"
      END
      mkdir -p app/src
      cat > app/src/main.rs <<'END'
      fn main() {
          println!("start");
          let _x = config;
      }
      END
    command: cd app && cargo --offline build

- name: rustc-mismatched-types
  ways:
  - setup: 'echo ''fn main() { let _n: i32 = "one"; }'' > demo.rs'
    command: rustc --edition 2021 demo.rs
  - setup: |-
      mkdir -p app
      cat > app/Cargo.toml <<'END'
      [package]
      name = "app"
      version = "0.1.0"
      edition = "2021"
      END
      mkdir -p app/src
      cat > app/src/main.rs <<'END'
      fn main() {
          println!("start");
          let _n: i32 = "one";
      }
      END
    command: cd app && cargo --offline build

- name: rustc-moved-value
  ways:
  - setup: echo 'fn main() { let s = String::new(); drop(s); drop(s); }' > demo.rs
    command: rustc --edition 2021 demo.rs
  - setup: |-
      mkdir -p app
      cat > app/Cargo.toml <<'END'
      [package]
      name = "app"
      version = "0.1.0"
      edition = "2021"
      END
      mkdir -p app/src
      cat > app/src/main.rs <<'END'
      fn main() {
          println!("start");
          let s = String::new(); drop(s); drop(s);
      }
      END
    command: cd app && cargo --offline build

- name: rustc-immutable-borrow
  ways:
  - setup: echo 'fn main() { let v = Vec::new(); v.push(1); }' > demo.rs
    command: rustc --edition 2021 demo.rs
  - setup: |-
      mkdir -p app
      cat > app/Cargo.toml <<'END'
      [package]
      name = "app"
      version = "0.1.0"
      edition = "2021"
      END
      mkdir -p app/src
      cat > app/src/main.rs <<'END'
      fn main() {
          println!("start");
          let v = Vec::new(); v.push(1);
      }
      END
    command: cd app && cargo --offline build

- name: rustc-panic-unwrap-none
  ways:
  - setup: echo 'fn main() { std::env::args().nth(1).unwrap(); }' > demo.rs
    command: rustc --edition 2021 demo.rs && ./demo
  - setup: |-
      mkdir -p app
      cat > app/Cargo.toml <<'END'
      [package]
      name = "app"
      version = "0.1.0"
      edition = "2021"
      END
      mkdir -p app/src
      cat > app/src/main.rs <<'END'
      fn main() {
          println!("start");
          std::env::args().nth(1).unwrap();
      }
      END
    command: cd app && cargo --offline run

- name: rustc-panic-parse-int
  ways:
  - setup: echo 'fn main() { "x".parse::<i32>().unwrap(); }' > demo.rs
    command: rustc --edition 2021 demo.rs && ./demo
  - setup: |-
      mkdir -p app
      cat > app/Cargo.toml <<'END'
      [package]
      name = "app"
      version = "0.1.0"
      edition = "2021"
      END
      mkdir -p app/src
      cat > app/src/main.rs <<'END'
      fn main() {
          println!("start");
          "x".parse::<i32>().unwrap();
      }
      END
    command: cd app && cargo --offline run

- name: cargo-missing-crate-rand
  ways:
  - setup: |-
      cat > Cargo.toml <<'END'
      [package]
      name = "demo"
      version = "0.1.0"
      edition = "2021"
      [dependencies]
      rand = "1"
      END
      mkdir -p src
      echo 'fn main() {}' > src/main.rs
    command: cargo --offline build
  - setup: |-
      mkdir -p app
      cat > app/Cargo.toml <<'END'
      [package]
      name = "app"
      version = "0.1.0"
      edition = "2021"
      [dependencies]
      rand = "1"
      END
      mkdir -p app/src
      echo 'fn main() {}' > app/src/main.rs
    command: cargo --offline check --manifest-path app/Cargo.toml

- name: cargo-missing-crate-regex
  ways:
  - setup: |-
      cat > Cargo.toml <<'END'
      [package]
      name = "demo"
      version = "0.1.0"
      edition = "2021"
      [dependencies]
      regex = "1"
      END
      mkdir -p src
      echo 'fn main() {}' > src/main.rs
    command: cargo --offline build
  - setup: |-
      mkdir -p app
      cat > app/Cargo.toml <<'END'
      [package]
      name = "app"
      version = "0.1.0"
      edition = "2021"
      [dependencies]
      regex = "1"
      END
      mkdir -p app/src
      echo 'fn main() {}' > app/src/main.rs
    command: cargo --offline check --manifest-path app/Cargo.toml

- name: cargo-no-manifest
  ways:
  - command: cargo --offline build
  - setup: mkdir src
    command: cd src && cargo --offline test

- name: cargo-missing-subcommand
  ways:
  - command: cargo --offline nextest run
  - setup: mkdir app
    command: cd app && RUST_LOG=info cargo --offline nextest list

- name: javac-missing-class-widget
  ways:
  - setup: echo 'class Main { void run() { Widget x; } }' > Main.java
    command: javac Main.java
  - setup: |-
      mkdir -p src
      cat > src/Job.java <<'END'
      // Batch job.
      class Job {
          void start() {
              Widget x;
          }
      }
      END
    command: javac -d out src/Job.java

- name: javac-missing-class-invoice
  ways:
  - setup: echo 'class Main { void run() { Invoice x; } }' > Main.java
    command: javac Main.java
  - setup: |-
      mkdir -p src
      cat > src/Job.java <<'END'
      // Batch job.
      class Job {
          void start() {
              Invoice x;
          }
      }
      END
    command: javac -d out src/Job.java

- name: javac-missing-package-gson
  ways:
  - setup: |-
      cat > Main.java <<'END'
      import com.google.gson.Gson;
      class Main { void run() {  } }
      END
    command: javac Main.java
  - setup: "mkdir -p src\ncat > src/Job.java <<'END'\n// Batch job.\nimport com.google.gson.Gson;\nclass Job {\n    void start() {\n        \n    }\n}\nEND"
    command: javac -d out src/Job.java

- name: javac-missing-package-slf4j
  ways:
  - setup: |-
      cat > Main.java <<'END'
      import org.slf4j.Logger;
      class Main { void run() {  } }
      END
    command: javac Main.java
  - setup: "mkdir -p src\ncat > src/Job.java <<'END'\n// Batch job.\nimport org.slf4j.Logger;\nclass Job {\n    void start() {\n        \n    }\n}\nEND"
    command: javac -d out src/Job.java

- name: javac-incompatible-types
  ways:
  - setup: echo 'class Main { void run() { int n = "one"; } }' > Main.java
    command: javac Main.java
  - setup: |-
      mkdir -p src
      cat > src/Job.java <<'END'
      // Batch job.
      class Job {
          void start() {
              int n = "one";
          }
      }
      END
    command: javac -d out src/Job.java

- name: javac-unreported-exception
  ways:
  - setup: echo 'class Main { void run() { Thread.sleep(1); } }' > Main.java
    command: javac Main.java
  - setup: |-
      mkdir -p src
      cat > src/Job.java <<'END'
      // Batch job.
      class Job {
          void start() {
              Thread.sleep(1);
          }
      }
      END
    command: javac -d out src/Job.java

- name: java-missing-main-class-app
  ways:
  - command: java App
  - setup: mkdir out
    command: java -cp out App --debug

- name: java-missing-main-class-server
  ways:
  - command: java Server
  - setup: mkdir out
    command: java -cp out Server --debug

- name: perl-missing-module-moose
  ways:
  - command: perl -e 'use Moose;'
  - setup: |-
      mkdir -p bin
      cat > bin/report.pl <<'END'
      #!/usr/bin/perl
      use warnings;

      use Moose;
      END
    command: cd bin && perl report.pl

- name: perl-missing-module-datetime
  ways:
  - command: perl -e 'use DateTime;'
  - setup: |-
      mkdir -p bin
      cat > bin/report.pl <<'END'
      #!/usr/bin/perl
      use warnings;

      use DateTime;
      END
    command: cd bin && perl report.pl

- name: perl-undeclared-variable
  ways:
  - command: perl -e 'use strict; $total = 1;'
  - setup: |-
      mkdir -p bin
      cat > bin/report.pl <<'END'
      #!/usr/bin/perl
      use warnings;

      use strict; $total = 1;
      END
    command: cd bin && perl report.pl

- name: perl-undefined-subroutine
  ways:
  - command: perl -e 'render();'
  - setup: |-
      mkdir -p bin
      cat > bin/report.pl <<'END'
      #!/usr/bin/perl
      use warnings;

      render();
      END
    command: cd bin && perl report.pl

- name: tar-missing-archive-backup
  ways:
  - command: tar xf backup.tar
  - setup: mkdir out
    command: tar -tvf backup.tar && ls out

- name: tar-missing-archive-assets
  ways:
  - command: tar xf assets.tar
  - setup: mkdir out
    command: tar -tvf assets.tar && ls out

- name: tar-not-gzip
  ways:
  - setup: echo '<html>Not Found</html>' > data.tgz
    command: tar xzf data.tgz
  - setup: |-
      mkdir -p dl
      echo 'Not Found' > dl/data.tgz
    command: cd dl && tar -tzf data.tgz

- name: tar-missing-input
  ways:
  - command: tar cf out.tar dist
  - setup: |-
      mkdir app
      touch app/README
    command: cd app && tar czvf release.tgz README dist

- name: unzip-not-a-zip
  ways:
  - setup: echo 'nope' > data.zip
    command: unzip data.zip
  - setup: |-
      mkdir -p dl
      echo 'Not Found' > dl/data.zip
    command: cd dl && unzip -q data.zip -d out

- name: jq-iterate-null
  ways:
  - command: echo '{}' | jq '.items[]'
  - setup: |-
      cat > page.json <<'END'
      {
      "total": 0
      }
      END
    command: jq -r '.items[].id' page.json

- name: jq-invalid-json
  ways:
  - command: echo 'Not Found' | jq .
  - setup: |-
      cat > page.json <<'END'

      Not Found
      END
    command: jq .name page.json

- name: bash-missing-command-hugo
  ways:
  - command: hugo --version
  - setup: |-
      mkdir -p ci
      cat > ci/run.sh <<'END'
      set -e
      echo "checking tools"
      hugo --help
      END
    command: bash ci/run.sh

- name: bash-missing-command-shfmt
  ways:
  - command: shfmt --version
  - setup: |-
      mkdir -p ci
      cat > ci/run.sh <<'END'
      set -e
      echo "checking tools"
      shfmt --help
      END
    command: bash ci/run.sh

- name: bash-missing-command-pnpm
  ways:
  - command: pnpm --version
  - setup: |-
      mkdir -p ci
      cat > ci/run.sh <<'END'
      set -e
      echo "checking tools"
      pnpm --help
      END
    command: bash ci/run.sh

- name: bash-cd-missing-frontend
  ways:
  - command: cd frontend && ls
  - setup: |-
      cat > go.sh <<'END'
      set -e
      pwd
      cd frontend
      END
    command: bash go.sh

- name: bash-cd-missing-backend
  ways:
  - command: cd backend && ls
  - setup: |-
      cat > go.sh <<'END'
      set -e
      pwd
      cd backend
      END
    command: bash go.sh

- name: bash-unbound-target
  ways:
  - command: set -u; echo "$TARGET"
  - setup: |-
      cat > release.sh <<'END'
      set -eu
      echo preparing
      mkdir "out-$TARGET"
      END
    command: bash release.sh

- name: bash-unbound-version
  ways:
  - command: set -u; echo "$VERSION"
  - setup: |-
      cat > release.sh <<'END'
      set -eu
      echo preparing
      mkdir "out-$VERSION"
      END
    command: bash release.sh

- name: bash-not-executable
  ways:
  - setup: echo 'true' > deploy.sh
    command: ./deploy.sh
  - setup: |-
      mkdir -p ops
      echo 'true' > ops/deploy.sh
    command: cd ops && STAGE=dev ./deploy.sh --dry-run

- name: bash-missing-venv
  ways:
  - command: source .venv/bin/activate
  - setup: mkdir api
    command: cd api && . .venv/bin/activate && python -V

- name: bash-unclosed-quote
  ways:
  - command: echo "hello
  - setup: |-
      cat > run.sh <<'END'
      echo start
      echo "done
      END
    command: bash run.sh

- name: bash-crlf-shebang
  ways:
  - setup: |-
      printf '#!/bin/bash\r\necho hi\r\n' > run.sh
      chmod +x run.sh
    command: ./run.sh
  - setup: |-
      mkdir ci
      cd ci
      printf '#!/bin/bash\r\necho hi\r\n' > run.sh
      chmod +x run.sh
    command: cd ci && ./run.sh all

- name: bash-segfault
  ways:
  - setup: |-
      echo 'int main(void) { return *(volatile int *)0; }' > a.c
      gcc a.c -o crash
    command: ulimit -c 0; ./crash || exit
  - setup: |-
      echo 'int main(void) { return *(volatile int *)0; }' > b.c
      gcc b.c -o crash
      cat > run.sh <<'END'
      ulimit -c 0
      echo running
      ./crash
      exit $?
      END
    command: bash run.sh

- name: coreutils-cat-missing-readme
  ways:
  - command: cat README.md
  - setup: mkdir proj
    command: cd proj && echo '--- contents ---' && cat -n README.md

- name: coreutils-cat-missing-config
  ways:
  - command: cat config.yaml
  - setup: mkdir proj
    command: cd proj && echo '--- contents ---' && cat -n config.yaml

- name: coreutils-ls-missing-dist
  ways:
  - command: ls dist
  - setup: mkdir proj
    command: cd proj && pwd && ls -la dist

- name: coreutils-ls-missing-logs
  ways:
  - command: ls logs
  - setup: mkdir proj
    command: cd proj && pwd && ls -la logs

- name: coreutils-mkdir-exists
  ways:
  - setup: mkdir build
    command: mkdir build
  - setup: |-
      mkdir proj
      cd proj
      mkdir build
    command: cd proj && mkdir build && cd build

- name: coreutils-rm-directory
  ways:
  - setup: mkdir cache
    command: rm cache
  - setup: |-
      mkdir proj
      cd proj
      mkdir cache
    command: cd proj && rm -f cache && echo cleaned

- name: coreutils-cp-directory
  ways:
  - setup: mkdir assets
    command: cp assets copy
  - setup: |-
      mkdir proj
      cd proj
      mkdir assets
    command: cd proj && cp -v assets backup

- name: coreutils-date-bsd-flag
  ways:
  - command: date -v-1d
  - setup: mkdir proj
    command: cd proj && TZ=UTC date -v+2d +%F

- name: coreutils-link-exists
  ways:
  - setup: touch current
    command: ln -s v2 current
  - setup: |-
      mkdir proj
      cd proj
      touch current
    command: cd proj && ln -s v3 current

- name: sed-unterminated
  ways:
  - command: echo a | sed 's/a/b'
  - setup: echo 'old' > f.txt
    command: sed -i 's/old/new' f.txt

- name: grep-unmatched-paren
  ways:
  - command: echo a | grep -E 'main('
  - setup: |-
      mkdir -p src
      echo 'x' > src/f.c
    command: grep -rnE 'init(' src
