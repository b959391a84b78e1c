# Applied by `dsh plugin add`. No stock row changes: local sessions keep dsh's own providers.
- insert:
    - id: farhand
      name: dsh-farhand
