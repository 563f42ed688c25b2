# A held-out set, written without sight of the signature code: measure on it, do not tune on it.
# The format is that of cases.yaml, and no case repeats one from there.
# Everything runs offline. After editing, run capture.py held_out.yaml.

- name: python-missing-module-pendulum
  ways:
  - command: python3 -c "import pendulum as lib"
  - setup: |-
      mkdir -p svc
      cat > svc/util.py <<'END'
      import os
      from pendulum import *
      END
      mkdir -p svc
      echo 'from . import util' > svc/__main__.py
    command: python -m svc

- name: python-missing-module-structlog
  ways:
  - command: python3 -c "import structlog as lib"
  - setup: |-
      mkdir -p svc
      cat > svc/util.py <<'END'
      import os
      from structlog import *
      END
      mkdir -p svc
      echo 'from . import util' > svc/__main__.py
    command: python -m svc

- name: python-keyerror-sku
  ways:
  - command: python3 -c "print('{sku}'.format(name='pen'))"
  - setup: |-
      cat > items.csv <<'END'
      name
      pen
      END
      cat > load.py <<'END'
      import csv
      for row in csv.DictReader(open('items.csv')):
          print('row read', flush=True)
          print(row['sku'])
      END
    command: python3 load.py

- name: python-keyerror-price
  ways:
  - command: python3 -c "print('{price}'.format(name='pen'))"
  - setup: |-
      cat > items.csv <<'END'
      name
      pen
      END
      cat > load.py <<'END'
      import csv
      for row in csv.DictReader(open('items.csv')):
          print('row read', flush=True)
          print(row['price'])
      END
    command: python3 load.py

- name: python-list-attribute-items
  ways:
  - command: echo '[1]' | python3 -c "import json, sys; json.load(sys.stdin).items()"
  - setup: |-
      mkdir -p lib
      cat > lib/table.py <<'END'
      class Table:
          def __init__(self, rows):
              self.head = list(rows.items())

      Table([])
      END
    command: cd lib && python table.py

- name: python-list-attribute-keys
  ways:
  - command: echo '[1]' | python3 -c "import json, sys; json.load(sys.stdin).keys()"
  - setup: |-
      mkdir -p lib
      cat > lib/table.py <<'END'
      class Table:
          def __init__(self, rows):
              self.head = list(rows.keys())

      Table([])
      END
    command: cd lib && python table.py

- name: python-unexpected-keyword-timeout
  ways:
  - setup: 'echo ''def load(path): pass'' > api.py'
    command: python3 -c "import api; api.load('a', timeout=None)"
  - setup: |-
      cat > batch.py <<'END'
      def load(name, cache=True):
          return name

      options = {'timeout': 0}
      print([load(n, **options) for n in 'ab'])
      END
    command: python3 batch.py

- name: python-unexpected-keyword-encoding
  ways:
  - setup: 'echo ''def load(path): pass'' > api.py'
    command: python3 -c "import api; api.load('a', encoding=None)"
  - setup: |-
      cat > batch.py <<'END'
      def load(name, cache=True):
          return name

      options = {'encoding': 0}
      print([load(n, **options) for n in 'ab'])
      END
    command: python3 batch.py

- name: python-none-not-subscriptable
  ways:
  - command: python3 -c "print([2, 1].sort()[0])"
  - setup: |-
      cat > find.py <<'END'
      def lookup(key):
          pass

      print(lookup('a')['id'])
      END
    command: python3 find.py

- name: python-none-not-iterable
  ways:
  - command: python3 -c "list(None)"
  - setup: |-
      mkdir -p etl
      cat > etl/rows.py <<'END'
      def rows():
          return

      for row in rows():
          print(row)
      END
    command: python -m etl.rows

- name: python-unpack-too-many
  ways:
  - command: python3 -c "k, v = 'a=b=c'.split('=')"
  - setup: |-
      cat > pairs.py <<'END'
      for key, value in {'colour': 1}:
          print(key)
      END
    command: python3 pairs.py

- name: python-unpack-too-few
  ways:
  - command: python3 -c "k, v = 'a'.split('=')"
  - setup: |-
      cat > stats.py <<'END'
      def bounds():
          return [0]

      low, high = bounds()
      END
    command: python3 stats.py

- name: python-int-of-na
  ways:
  - command: python3 -c "int('N/A')"
  - setup: |-
      cat > total.py <<'END'
      import sys
      print(sum(int(x.strip()) for x in sys.stdin))
      END
    command: printf '1\nN/A\n' | python3 total.py

- name: python-expected-indent
  ways:
  - setup: |-
      cat > a.py <<'END'
      if True:
      print(1)
      END
    command: python3 a.py
  - setup: |-
      mkdir -p app
      cat > app/views.py <<'END'
      import os


      def show(x):
          if x:
          return x
      END
    command: python3 -c "import app.views"

- name: python-dict-changed-size
  ways:
  - command: 'python3 -c "d = {1: 1}; [d.pop(k) for k in d]"'
  - setup: |-
      cat > grow.py <<'END'
      seen = {'a': 1}
      for key, n in seen.items():
          seen[key * 2] = n
      END
    command: python3 grow.py

- name: python-naive-aware-compare
  ways:
  - command: python3 -c "import datetime as d; d.datetime.now() < d.datetime.now(d.UTC)"
  - setup: |-
      cat > events.py <<'END'
      from datetime import datetime
      stamps = ['2024-01-01', '2024-01-02T00:00+00:00']
      print(sorted(map(datetime.fromisoformat, stamps)))
      END
    command: python3 events.py

- name: python-is-a-directory
  ways:
  - setup: mkdir reports
    command: python3 -c "open('reports')"
  - setup: |-
      mkdir reports
      cat > save.py <<'END'
      from pathlib import Path
      Path('reports').write_text('done')
      END
    command: python3 save.py

- name: python-argparse-required-output
  ways:
  - setup: |-
      cat > export.py <<'END'
      import argparse
      p = argparse.ArgumentParser()
      p.add_argument('--output', required=True)
      p.parse_args()
      END
    command: python3 export.py
  - setup: |-
      mkdir -p bin
      cat > bin/export.py <<'END'
      import argparse
      p = argparse.ArgumentParser()
      p.add_argument('--limit')
      p.add_argument('--output', required=True)
      p.parse_args()
      END
    command: cd bin && python export.py --limit 5

- name: pip-missing-package-pendulum
  ways:
  - command: pip install --no-index pendulum
  - setup: |-
      cat > deps.txt <<'END'
      # runtime
      pendulum
      END
      mkdir wheels
    command: python -m pip download --no-index --find-links wheels -r deps.txt

- name: pip-missing-package-structlog
  ways:
  - command: pip install --no-index structlog
  - setup: |-
      cat > deps.txt <<'END'
      # runtime
      structlog
      END
      mkdir wheels
    command: python -m pip download --no-index --find-links wheels -r deps.txt

- name: pip-missing-constraints
  ways:
  - command: pip install --no-index -c constraints.txt flask
  - setup: |-
      cat > base.txt <<'END'
      -c constraints.txt
      rich
      END
    command: python -m pip install --no-index -r base.txt

- name: pip-unknown-command-add
  ways:
  - command: pip add rich
  - setup: |-
      cat > boot.sh <<'END'
      set -e
      echo "adding tools"
      python -m pip add click
      END
    command: sh boot.sh

- name: pip-unknown-command-update
  ways:
  - command: pip update
  - setup: |-
      cat > Makefile <<'END'
      deps:
      	python -m pip update rich
      END
    command: make deps

- name: pip-invalid-wheel-name
  ways:
  - setup: touch tool.whl
    command: pip install --no-index tool.whl
  - setup: |-
      mkdir dl
      touch dl/tool.whl
      echo './dl/tool.whl' > req.txt
    command: python -m pip install --no-index -r req.txt

- name: pip-require-virtualenv
  ways:
  - command: pip install --no-index --require-virtualenv rich
  - command: PIP_REQUIRE_VIRTUALENV=1 python -m pip download --no-index click

- name: git-invalid-reference-hotfix
  ways:
  - setup: |-
      git init -q -b main
      echo one > a.txt
      git add .
      git commit -qm one
    command: git switch hotfix
  - setup: |-
      git init -q -b trunk repo
      cd repo
      mkdir src
      echo x > src/x.c
      git add .
      git commit -qm start
    command: git -C repo worktree add ../tree hotfix

- name: git-invalid-reference-staging
  ways:
  - setup: |-
      git init -q -b main
      echo one > a.txt
      git add .
      git commit -qm one
    command: git switch staging
  - setup: |-
      git init -q -b trunk repo
      cd repo
      mkdir src
      echo x > src/x.c
      git add .
      git commit -qm start
    command: git -C repo worktree add ../tree staging

- name: git-push-missing-refspec-master
  ways:
  - setup: |-
      git init -q -b main
      echo one > a.txt
      git add .
      git commit -qm one
      git init -q --bare hub.git
      git remote add origin hub.git
    command: git push origin master
  - setup: |-
      git init -q --bare central.git
      git init -q -b trunk repo
      cd repo
      mkdir src
      echo x > src/x.c
      git add .
      git commit -qm start
      git remote add backup ../central.git
      echo y >> src/x.c
    command: cd repo && git commit -am edit && git push -u backup master

- name: git-push-missing-refspec-develop
  ways:
  - setup: |-
      git init -q -b main
      echo one > a.txt
      git add .
      git commit -qm one
      git init -q --bare hub.git
      git remote add origin hub.git
    command: git push origin develop
  - setup: |-
      git init -q --bare central.git
      git init -q -b trunk repo
      cd repo
      mkdir src
      echo x > src/x.c
      git add .
      git commit -qm start
      git remote add backup ../central.git
      echo y >> src/x.c
    command: cd repo && git commit -am edit && git push -u backup develop

- name: git-tag-exists-v1-0-0
  ways:
  - setup: |-
      git init -q -b main
      echo one > a.txt
      git add .
      git commit -qm one
      git tag v1.0.0
    command: git tag v1.0.0
  - setup: |-
      git init -q -b trunk repo
      cd repo
      mkdir src
      echo x > src/x.c
      git add .
      git commit -qm start
      git tag v1.0.0
    command: cd repo && git log --oneline && git tag -a v1.0.0 -m release

- name: git-tag-exists-nightly
  ways:
  - setup: |-
      git init -q -b main
      echo one > a.txt
      git add .
      git commit -qm one
      git tag nightly
    command: git tag nightly
  - setup: |-
      git init -q -b trunk repo
      cd repo
      mkdir src
      echo x > src/x.c
      git add .
      git commit -qm start
      git tag nightly
    command: cd repo && git log --oneline && git tag -a nightly -m release

- name: git-unrelated-histories
  ways:
  - setup: |-
      git init -q -b main
      echo one > a.txt
      git add .
      git commit -qm one
      git checkout -q --orphan other
      git commit -qm other
    command: git merge main
  - setup: |-
      git init -q -b main
      echo one > a.txt
      git add .
      git commit -qm one
      git init -q -b trunk repo
      cd repo
      mkdir src
      echo x > src/x.c
      git add .
      git commit -qm start
    command: cd repo && git pull --no-rebase .. main

- name: git-no-fast-forward
  ways:
  - setup: |-
      git init -q -b main
      echo one > a.txt
      git add .
      git commit -qm one
      git checkout -qb side
      git commit -q --allow-empty -m side
      git checkout -q main
      git commit -q --allow-empty -m two
    command: git merge --ff-only side
  - setup: |-
      git init -q -b trunk repo
      cd repo
      mkdir src
      echo x > src/x.c
      git add .
      git commit -qm start
      git clone -q . ../copy
      git commit -q --allow-empty -m theirs
      git -C ../copy commit -q --allow-empty -m ours
    command: cd copy && git pull --ff-only

- name: git-branch-not-merged
  ways:
  - setup: |-
      git init -q -b main
      echo one > a.txt
      git add .
      git commit -qm one
      git checkout -qb spike
      git commit -q --allow-empty -m try
      git checkout -q main
    command: git branch -d spike
  - setup: |-
      git init -q -b trunk repo
      cd repo
      mkdir src
      echo x > src/x.c
      git add .
      git commit -qm start
      git switch -qc spike
      git commit -q --allow-empty -m wip
    command: cd repo && git switch trunk && git branch --delete spike

- name: git-no-merge-to-abort
  ways:
  - setup: |-
      git init -q -b main
      echo one > a.txt
      git add .
      git commit -qm one
    command: git merge --abort
  - setup: |-
      git init -q -b trunk repo
      cd repo
      mkdir src
      echo x > src/x.c
      git add .
      git commit -qm start
    command: cd repo/src && git status -sb && git merge --abort

- name: git-no-rebase-in-progress
  ways:
  - setup: |-
      git init -q -b main
      echo one > a.txt
      git add .
      git commit -qm one
    command: git rebase --continue
  - setup: |-
      git init -q -b trunk repo
      cd repo
      mkdir src
      echo x > src/x.c
      git add .
      git commit -qm start
    command: git -C repo rebase --abort

- name: git-clone-destination-exists
  ways:
  - setup: |-
      git init -q -b trunk repo
      cd repo
      mkdir src
      echo x > src/x.c
      git add .
      git commit -qm start
      mkdir ../site
      touch ../site/f
    command: git clone repo site
  - setup: |-
      git init -q --bare remotes/site.git
      mkdir site
      touch site/index.html
    command: git clone --bare remotes/site.git site

- name: git-no-commits-yet
  ways:
  - setup: git init -q -b main
    command: git log
  - command: git init -b main fresh && git -C fresh show --stat

- name: git-rebase-unstaged
  ways:
  - setup: |-
      git init -q -b main
      echo one > a.txt
      git add .
      git commit -qm one
      git branch base
      echo two >> a.txt
    command: git rebase base
  - setup: |-
      git init -q -b trunk repo
      cd repo
      mkdir src
      echo x > src/x.c
      git add .
      git commit -qm start
      git commit -q --allow-empty -m two
      rm src/x.c
    command: cd repo && git status --short && GIT_SEQUENCE_EDITOR=true git rebase -i HEAD~1

- name: git-apply-no-patch
  ways:
  - setup: |-
      git init -q -b main
      echo one > a.txt
      git add .
      git commit -qm one
      echo 'Not Found' > fix.patch
    command: git apply fix.patch
  - setup: |-
      git init -q -b trunk repo
      cd repo
      mkdir src
      echo x > src/x.c
      git add .
      git commit -qm start
    command: cd repo && git diff | git apply --check

- name: git-empty-commit-message
  ways:
  - setup: |-
      git init -q -b main
      echo one > a.txt
      git add .
      git commit -qm one
    command: git commit --allow-empty -m ''
  - setup: |-
      git init -q -b trunk repo
      cd repo
      mkdir src
      echo x > src/x.c
      git add .
      git commit -qm start
      echo y >> src/x.c
    command: cd repo && GIT_EDITOR=true git commit -a

- name: npm-missing-script-typecheck
  ways:
  - setup: 'echo ''{"name": "demo", "version": "1.0.0"}'' > package.json'
    command: npm --offline run typecheck
  - setup: |-
      mkdir -p web
      echo '{"name": "web", "version": "1.0.0", "scripts": {"ci": "npm run typecheck"}}' > web/package.json
    command: npm --offline --prefix web run ci

- name: npm-missing-script-migrate
  ways:
  - setup: 'echo ''{"name": "demo", "version": "1.0.0"}'' > package.json'
    command: npm --offline run migrate
  - setup: |-
      mkdir -p web
      echo '{"name": "web", "version": "1.0.0", "scripts": {"ci": "npm run migrate"}}' > web/package.json
    command: npm --offline --prefix web run ci

- name: npm-uncached-dayjs
  ways:
  - setup: 'echo ''{"name": "demo", "version": "1.0.0"}'' > package.json'
    command: npm --offline install dayjs
  - setup: |-
      mkdir -p ui
      echo '{"name": "ui", "version": "1.0.0", "devDependencies": {"dayjs": "^1.11.0"}}' > ui/package.json
    command: cd ui && npm --offline update

- name: npm-unsupported-engine
  ways:
  - setup: 'echo ''{"name": "demo", "version": "1.0.0", "engines": {"node": ">=99"}}'' > package.json'
    command: npm --offline install --engine-strict
  - setup: |-
      mkdir -p api
      echo '{"name": "api", "version": "1.0.0", "engines": {"node": ">=99"}}' > api/package.json
      mkdir -p api
      echo 'engine-strict=true' > api/.npmrc
    command: cd api && npm --offline i --omit=dev

- name: npm-workspace-protocol
  ways:
  - setup: 'echo ''{"name": "demo", "version": "1.0.0", "dependencies": {"shared": "workspace:*"}}'' > package.json'
    command: npm --offline install
  - setup: |-
      mkdir -p app
      echo '{"name": "app", "version": "1.0.0"}' > app/package.json
    command: cd app && npm --offline add 'shared@workspace:*'

- name: npm-no-such-workspace
  ways:
  - setup: |-
      echo '{"name": "demo", "version": "1.0.0", "workspaces": ["packages/*"]}' > package.json
      mkdir -p packages/a
      echo '{"name": "a", "version": "1.0.0"}' > packages/a/package.json
    command: npm --offline run build -w admin
  - setup: |-
      mkdir -p mono
      echo '{"name": "mono", "version": "1.0.0", "workspaces": ["core"]}' > mono/package.json
      mkdir -p mono/core
      echo '{"name": "core", "version": "1.0.0"}' > mono/core/package.json
    command: cd mono && npm --offline pack --workspace=admin

- name: npm-unknown-command
  ways:
  - command: npm --offline compile
  - setup: 'echo ''{"name": "demo", "version": "1.0.0", "scripts": {"compile": "true"}}'' > package.json'
    command: node -v && npm --offline compile

- name: node-missing-module-pino
  ways:
  - command: node -p "require.resolve('pino')"
  - setup: |-
      mkdir -p lib
      cat > lib/boot.js <<'END'
      module.exports = require('pino');
      END
      cat > server.js <<'END'
      console.log('starting');
      require('./lib/boot');
      END
    command: node server.js

- name: node-missing-module-yargs
  ways:
  - command: node -p "require.resolve('yargs')"
  - setup: |-
      mkdir -p lib
      cat > lib/boot.js <<'END'
      module.exports = require('yargs');
      END
      cat > server.js <<'END'
      console.log('starting');
      require('./lib/boot');
      END
    command: node server.js

- name: node-not-a-function-filter
  ways:
  - command: node -e "const rows = {}; rows.filter(Boolean)"
  - setup: |-
      cat > list.mjs <<'END'
      async function show(rows) {
        return rows.filter((row) => row.id);
      }
      await show('a,b');
      END
    command: node list.mjs

- name: node-not-a-function-foreach
  ways:
  - command: node -e "const rows = {}; rows.forEach(Boolean)"
  - setup: |-
      cat > list.mjs <<'END'
      async function show(rows) {
        return rows.forEach((row) => row.id);
      }
      await show('a,b');
      END
    command: node list.mjs

- name: node-null-property-token
  ways:
  - command: node -e "JSON.parse('null').token"
  - setup: |-
      mkdir -p src
      cat > src/user.js <<'END'
      const current = () => null;
      setTimeout(() => {
        console.log(current().token);
      });
      END
    command: node src/user.js

- name: node-null-property-email
  ways:
  - command: node -e "JSON.parse('null').email"
  - setup: |-
      mkdir -p src
      cat > src/user.js <<'END'
      const current = () => null;
      setTimeout(() => {
        console.log(current().email);
      });
      END
    command: node src/user.js

- name: node-stack-overflow
  ways:
  - command: node -e "const f = () => f(); f()"
  - setup: |-
      cat > model.js <<'END'
      class Box {
        get size() {
          return this.size;
        }
      }
      new Box().size;
      END
    command: node model.js

- name: node-invalid-time
  ways:
  - command: node -e "new Date('soon').toISOString()"
  - setup: |-
      cat > dates.mjs <<'END'
      const format = new Intl.DateTimeFormat('en');
      console.log(format.format(NaN));
      END
    command: node dates.mjs

- name: node-path-undefined
  ways:
  - command: node -e "require('path').join(process.env.OUT_DIR, 'a')"
  - setup: |-
      cat > read.js <<'END'
      const path = require('path');
      const config = {};
      console.log(path.extname(config.file));
      END
    command: node read.js

- name: node-missing-named-export
  ways:
  - setup: |-
      echo 'export default 1;' > util.mjs
      cat > main.mjs <<'END'
      import { slugify } from './util.mjs';
      END
    command: node main.mjs
  - setup: |-
      mkdir -p src
      echo 'export const trim = 1;' > src/util.mjs
      mkdir -p src
      cat > src/page.mjs <<'END'
      // Pages.
      import { trim, slugify } from './util.mjs';
      END
    command: node -e "import('./src/page.mjs')"

- name: node-circular-json
  ways:
  - command: node -e "const a = {}; a.self = a; JSON.stringify(a)"
  - setup: |-
      cat > tree.js <<'END'
      const root = { children: [] };
      root.children.push({ parent: root });
      console.log(JSON.stringify(root, null, 2));
      END
    command: node tree.js

- name: gcc-missing-header-sodium
  ways:
  - command: echo '#include <sodium.h>' | gcc -E -xc - -o out.i
  - setup: |-
      mkdir -p inc
      cat > inc/deps.h <<'END'
      #pragma once
      #include <sodium.h>
      END
      echo '#include "deps.h"' > app.c
    command: gcc -Iinc -c app.c

- name: gcc-missing-header-hiredis
  ways:
  - command: echo '#include <hiredis.h>' | gcc -E -xc - -o out.i
  - setup: |-
      mkdir -p inc
      cat > inc/deps.h <<'END'
      #pragma once
      #include <hiredis.h>
      END
      echo '#include "deps.h"' > app.c
    command: gcc -Iinc -c app.c

- name: gcc-undefined-symbol-sqrt
  ways:
  - setup: |-
      cat > main.c <<'END'
      #include <math.h>
      int main(int n, char **v) { return sqrt(n); }
      END
    command: gcc main.c
  - setup: |-
      mkdir -p lib
      cat > lib/core.c <<'END'
      #include <math.h>

      double scale(double n) {
          return 2 * sqrt(n);
      }
      int main(void) { return scale(3); }
      END
    command: cd lib && gcc -g core.c -o core

- name: gcc-undefined-symbol-pow
  ways:
  - setup: |-
      cat > main.c <<'END'
      #include <math.h>
      int main(int n, char **v) { return pow(n, n); }
      END
    command: gcc main.c
  - setup: |-
      mkdir -p src
      cat > src/unit.c <<'END'
      #include <math.h>

      double scale(double n) {
          return 2 * pow(n, n);
      }
      int main(void) { return scale(3); }
      END
      cat > Makefile <<'END'
      app: src/unit.c
      	gcc -o $@ $<
      END
    command: make

- name: gcc-unknown-type-uint8-t
  ways:
  - setup: |-
      cat > main.c <<'END'
      uint8_t byte;
      int main(void) {}
      END
    command: gcc main.c
  - setup: |-
      mkdir -p lib
      cat > lib/core.c <<'END'
      struct state {
          int id;
          uint8_t byte;
      };
      int main(void) {}
      END
    command: cd lib && gcc -g core.c -o core

- name: gcc-unknown-type-bool
  ways:
  - setup: |-
      cat > main.c <<'END'
      bool ready;
      int main(void) {}
      END
    command: gcc main.c
  - setup: |-
      mkdir -p src
      cat > src/unit.c <<'END'
      struct state {
          int id;
          bool ready;
      };
      int main(void) {}
      END
      cat > Makefile <<'END'
      app: src/unit.c
      	gcc -o $@ $<
      END
    command: make

- name: gcc-too-few-arguments
  ways:
  - setup: |-
      cat > main.c <<'END'
      int add(int, int);
      int main(void) { return add(1); }
      END
    command: gcc main.c
  - setup: |-
      mkdir -p lib
      cat > lib/core.c <<'END'
      static int add(int a, int b, int c) { return a + b + c; }

      int main(void) {
          int sum = add(1, 2);
          return sum;
      }
      END
    command: cd lib && gcc -g core.c -o core

- name: gcc-multiple-definition
  ways:
  - setup: |-
      echo 'int verbose = 1; int main(void) {}' > a.c
      echo 'int verbose = 0;' > b.c
    command: gcc a.c b.c
  - setup: |-
      echo 'int verbose;' > opts.h
      cat > cli.c <<'END'
      #include "opts.h"
      int main(void) {}
      END
      echo '#include "opts.h"' > log.c
    command: gcc -c cli.c log.c && gcc cli.o log.o -o cli

- name: gcc-missing-input
  ways:
  - command: gcc parser.c
  - setup: echo 'int lex;' > lexer.c
    command: gcc -Wall -c lexer.c parser.c

- name: g++-unqualified-cout
  ways:
  - setup: |-
      cat > main.cpp <<'END'
      #include <iostream>
      int main() { cout << 1; }
      END
    command: g++ main.cpp
  - setup: |-
      mkdir -p src
      cat > src/unit.cpp <<'END'
      #include <iostream>

      struct Report {
          void print() {
              cout << 1;
          }
      };
      int main() {}
      END
      cat > Makefile <<'END'
      app: src/unit.cpp
      	g++ -o $@ $<
      END
    command: make

- name: g++-unqualified-string
  ways:
  - setup: |-
      cat > main.cpp <<'END'
      #include <iostream>
      int main() { string s; }
      END
    command: g++ main.cpp
  - setup: |-
      mkdir -p lib
      cat > lib/core.cpp <<'END'
      #include <iostream>

      struct Report {
          void print() {
              string s;
          }
      };
      int main() {}
      END
    command: cd lib && g++ -g core.cpp -o core

- name: g++-abstract-class
  ways:
  - setup: |-
      cat > main.cpp <<'END'
      struct Shape { virtual void draw() = 0; };
      int main() { new Shape; }
      END
    command: g++ main.cpp
  - setup: |-
      mkdir -p src
      cat > src/unit.cpp <<'END'
      class Shape {
      public:
          virtual double area() const = 0;
      };
      Shape *create() { return new Shape(); }
      int main() {}
      END
      cat > Makefile <<'END'
      app: src/unit.cpp
      	g++ -o $@ $<
      END
    command: make

- name: g++-discards-const
  ways:
  - setup: |-
      cat > main.cpp <<'END'
      struct Cache { void reset(); };
      int main() { const Cache c{}; c.reset(); }
      END
    command: g++ main.cpp
  - setup: |-
      mkdir -p lib
      cat > lib/core.cpp <<'END'
      struct Cache {
          void reset() {}
          void close() const { reset(); }
      };
      int main() {}
      END
    command: cd lib && g++ -g core.cpp -o core

- name: g++-bad-override
  ways:
  - setup: |-
      cat > main.cpp <<'END'
      struct A {};
      struct Task : A { void run() override; };
      int main() {}
      END
    command: g++ main.cpp
  - setup: |-
      mkdir -p src
      cat > src/unit.cpp <<'END'
      struct Base {
          virtual void run(int);
      };
      struct Task : Base {
          void run() override {}
      };
      int main() {}
      END
      cat > Makefile <<'END'
      app: src/unit.cpp
      	g++ -o $@ $<
      END
    command: make

- name: g++-uncaught-stoi
  ways:
  - setup: |-
      cat > n.cpp <<'END'
      #include <string>
      int main() { return std::stoi("x"); }
      END
      g++ n.cpp
    command: ulimit -c 0; ./a.out
  - setup: |-
      cat > port.cpp <<'END'
      #include <iostream>
      int main(int, char **v) {
          std::cerr << "reading port\n";
          return std::stoi(v[1]);
      }
      END
    command: ulimit -c 0; g++ port.cpp -o port && ./port auto || exit

- name: make-missing-prerequisite-schema
  ways:
  - setup: 'echo ''all: schema.sql'' > Makefile'
    command: make
  - setup: |-
      mkdir -p sub
      cat > sub/Makefile <<'END'
      all: prepare schema.sql
      prepare:
      	@echo preparing
      END
      cat > Makefile <<'END'
      build:
      	$(MAKE) -C sub
      END
    command: make build

- name: make-missing-prerequisite-version
  ways:
  - setup: 'echo ''all: version.h'' > Makefile'
    command: make
  - setup: |-
      mkdir -p sub
      cat > sub/Makefile <<'END'
      all: prepare version.h
      prepare:
      	@echo preparing
      END
      cat > Makefile <<'END'
      build:
      	$(MAKE) -C sub
      END
    command: make build

- name: make-missing-tool-zorbgen
  ways:
  - setup: |-
      cat > Makefile <<'END'
      all:
      	zorbgen input
      END
    command: make
  - setup: |-
      mkdir -p gen
      cat > gen/rules.mk <<'END'
      TOOL = zorbgen

      code:
      	@echo generating
      	@$(TOOL) --out build
      END
    command: make -C gen -f rules.mk code

- name: make-missing-tool-quillpack
  ways:
  - setup: |-
      cat > Makefile <<'END'
      all:
      	quillpack input
      END
    command: make
  - setup: |-
      mkdir -p gen
      cat > gen/rules.mk <<'END'
      TOOL = quillpack

      code:
      	@echo generating
      	@$(TOOL) --out build
      END
    command: make -C gen -f rules.mk code

- name: make-missing-include
  ways:
  - setup: echo 'include config.mk' > Makefile
    command: make
  - setup: |-
      mkdir -p fw
      cat > fw/Makefile <<'END'
      PARTS = config.mk
      all:
      	true
      include $(PARTS)
      END
    command: make -C fw -j2 all

- name: make-recursive-variable
  ways:
  - setup: |-
      cat > Makefile <<'END'
      CFLAGS = $(CFLAGS) -g
      all:
      	echo $(CFLAGS)
      END
    command: make
  - setup: |-
      cat > build.mk <<'END'
      # Flags.
      EXTRA = $(CFLAGS)
      CFLAGS = -O2 $(EXTRA)
      NOW := $(CFLAGS)
      END
    command: make -n -f build.mk

- name: bash-missing-command-frobnix
  ways:
  - command: frobnix status
  - setup: |-
      cat > steps.sh <<'END'
      set -eo pipefail
      convert_all() {
        echo data | frobnix --stdin
      }
      convert_all
      END
    command: bash steps.sh

- name: bash-missing-command-blimpctl
  ways:
  - command: blimpctl status
  - setup: |-
      cat > steps.sh <<'END'
      set -eo pipefail
      convert_all() {
        echo data | blimpctl --stdin
      }
      convert_all
      END
    command: bash steps.sh

- name: bash-bad-substitution
  ways:
  - command: echo ${app.name}
  - setup: |-
      cat > conf.sh <<'END'
      echo rendering
      title=${app.name}
      END
    command: bash -e conf.sh

- name: bash-unexpected-fi
  ways:
  - command: if true; then fi
  - setup: |-
      cat > check.sh <<'END'
      if [ -f a ]
        echo found
      fi
      END
    command: bash -n check.sh

- name: bash-unexpected-done
  ways:
  - command: for f in a b; do done
  - setup: |-
      cat > loop.sh <<'END'
      echo start
      while read -r line
        echo "$line"
      done
      END
    command: bash loop.sh

- name: bash-integer-expected
  ways:
  - command: '[ 1.5 -gt 1 ]'
  - setup: |-
      cat > load.sh <<'END'
      load=$(cat load.txt)
      echo checking
      [ "$load" -lt 4 ] || exit
      END
      echo '1.5' > load.txt
    command: bash load.sh

- name: bash-redirect-missing-directory
  ways:
  - command: echo hi > out/run.log
  - setup: |-
      cat > job.sh <<'END'
      set -e
      log=out/run.log
      echo starting
      date >> "$log"
      END
    command: bash job.sh

- name: bash-readonly-variable
  ways:
  - command: UID=1000
  - setup: |-
      cat > ids.env <<'END'
      GROUP=staff
      UID=501
      END
    command: set -e; source ids.env

- name: coreutils-mv-missing-draft
  ways:
  - command: mv draft.md old
  - setup: |-
      mkdir archive
      touch todo
    command: mv -v -t archive todo draft.md

- name: coreutils-mv-missing-notes
  ways:
  - command: mv notes.txt old
  - setup: |-
      mkdir archive
      touch todo
    command: mv -v -t archive todo notes.txt

- name: coreutils-rmdir-not-empty
  ways:
  - setup: mkdir -p stage/a
    command: rmdir stage
  - setup: |-
      mkdir stage spare
      touch stage/.keep
    command: printf 'spare\nstage\n' | xargs rmdir -v

- name: coreutils-mkdir-missing-parent
  ways:
  - command: mkdir var/spool
  - setup: |-
      cat > init.sh <<'END'
      set -e
      for d in etc var/spool; do
        mkdir -v -m 700 "$d"
      done
      END
    command: sh init.sh

- name: coreutils-cp-same-file
  ways:
  - setup: touch app.ini
    command: cp app.ini app.ini
  - setup: |-
      touch app.ini
      echo 'cp -p "$1" "$1$SUFFIX"' > backup.sh
    command: ls && bash backup.sh app.ini

- name: coreutils-chmod-missing
  ways:
  - command: chmod +x start.sh
  - setup: touch stop.sh
    command: chmod -v 755 stop.sh start.sh

- name: coreutils-date-invalid
  ways:
  - command: date -d 31/12/2024
  - setup: |-
      cat > days.txt <<'END'
      2024-12-30
      31/12/2024
      END
    command: date -u -f days.txt +%s

- name: coreutils-head-invalid-count
  ways:
  - command: seq 5 | head -n all
  - setup: |-
      cat > peek.sh <<'END'
      echo "first lines:"
      head --lines="$1" peek.sh
      END
    command: bash peek.sh all

- name: coreutils-checksum-mismatch
  ways:
  - setup: |-
      echo a > pkg.bin
      sha256sum pkg.bin > SUMS
      echo b > pkg.bin
    command: sha256sum -c SUMS
  - setup: |-
      echo x > ok.bin
      echo y > pkg.bin
      sha256sum *.bin > list
      truncate -s 0 pkg.bin
    command: cat list | sha256sum --check -

- name: cargo-missing-binary-worker
  ways:
  - setup: |-
      cat > Cargo.toml <<'END'
      [package]
      name = "demo"
      version = "0.1.0"
      edition = "2021"
      END
      mkdir -p src
      echo 'fn main() {}' > src/main.rs
    command: cargo --offline run --bin worker
  - setup: |-
      mkdir -p svc
      cat > svc/Cargo.toml <<'END'
      [package]
      name = "svc"
      version = "0.1.0"
      edition = "2021"
      END
      mkdir -p svc/src/bin
      echo 'fn main() {}' > svc/src/bin/api.rs
    command: cargo --offline build --release --manifest-path svc/Cargo.toml --bin worker

- name: cargo-missing-binary-importer
  ways:
  - setup: |-
      cat > Cargo.toml <<'END'
      [package]
      name = "demo"
      version = "0.1.0"
      edition = "2021"
      END
      mkdir -p src
      echo 'fn main() {}' > src/main.rs
    command: cargo --offline run --bin importer
  - setup: |-
      mkdir -p svc
      cat > svc/Cargo.toml <<'END'
      [package]
      name = "svc"
      version = "0.1.0"
      edition = "2021"
      END
      mkdir -p svc/src/bin
      echo 'fn main() {}' > svc/src/bin/api.rs
    command: cargo --offline build --release --manifest-path svc/Cargo.toml --bin importer

- name: cargo-no-targets
  ways:
  - setup: |-
      cat > Cargo.toml <<'END'
      [package]
      name = "demo"
      version = "0.1.0"
      edition = "2021"
      END
    command: cargo --offline build
  - setup: |-
      mkdir -p core
      cat > core/Cargo.toml <<'END'
      [package]
      name = "engine"
      version = "0.1.0"
      edition = "2021"
      END
      mkdir -p core
      echo 'pub fn f() {}' > core/lib.rs
    command: cd core && cargo --offline metadata --format-version 1

- name: javac-missing-return
  ways:
  - setup: echo 'class A { int f() { } }' > A.java
    command: javac A.java
  - setup: |-
      mkdir -p src
      cat > src/Grade.java <<'END'
      class Grade {
          String of(int n) {
              if (n > 5) return "pass";
          }
      }
      END
    command: javac -d out src/*.java

- name: javac-uninitialised-variable
  ways:
  - setup: echo 'class A { int f() { int sum; return sum; } }' > A.java
    command: javac A.java
  - setup: |-
      mkdir -p src
      cat > src/Cart.java <<'END'
      class Cart {
          void add(int[] prices) {
              long sum;
              for (int p : prices) sum += p;
          }
      }
      END
    command: cd src && javac -g Cart.java

- name: tar-missing-member
  ways:
  - setup: |-
      touch a
      tar cf a.tar a
    command: tar xf a.tar LICENSE
  - setup: |-
      mkdir pkg
      touch pkg/LICENSE
      tar czf pkg.tgz pkg
    command: gzip -dc pkg.tgz | tar -tvf - pkg LICENSE

- name: gzip-truncated
  ways:
  - setup: |-
      seq 9999 | gzip > dump.gz
      truncate -s 100 dump.gz
    command: gunzip dump.gz
  - setup: |-
      seq 50000 | gzip > dump.gz
      truncate -s 900 dump.gz
    command: ls && gzip -t dump.gz

- name: jq-index-array
  ways:
  - command: echo '[]' | jq .title
  - setup: |-
      cat > posts.json <<'END'
      {
      "posts": [[1]]
      }
      END
    command: jq -r '.posts[] | .title' posts.json
