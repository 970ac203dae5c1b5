// A table that shows what the server gives it. Cells are text: nothing here is rendered as markup.
export default {
  props: ["columns", "rows", "footer", "total", "offset", "limit", "sort", "filter", "download", "empty", "problem", "stamp", "label"],
  emits: ["query", "act", "pick"],
  data() {
    return { typed: this.filter, loading: false };
  },
  watch: {
    stamp() {
      this.loading = false;
    },
  },
  computed: {
    searchable() {
      return this.download && (this.total > Math.min(this.limit, 15) || this.filter || this.problem);
    },
    // On a phone, its buttons and sentences would be out of sight, so each row is then laid out as a block.
    stacks() {
      return this.columns.length > 2 && this.rows.some((row) => row.cells.some((cell) => cell.acts?.length || cell.look === "prose"));
    },
    span() {
      const count = (number) => number.toLocaleString("en-US");
      if (this.total <= this.limit) return `${count(this.total)} ${this.total === 1 ? "row" : "rows"}`;
      return `${count(this.offset + 1)}–${count(this.offset + this.rows.length)} of ${count(this.total)}`;
    },
  },
  methods: {
    ask(changes) {
      clearTimeout(this.pause);
      this.loading = true;
      this.$emit("query", { offset: 0, sort: this.sort, filter: this.typed, ...changes });
    },
    search() {
      clearTimeout(this.pause);
      this.pause = setTimeout(() => this.ask({}), 350);
    },
    order(column) {
      const [first, second] = column.numeric ? ["-" + column.name, column.name] : [column.name, "-" + column.name];
      this.ask({ sort: this.sort === first ? second : this.sort === second ? "" : first });
    },
    sorted(column) {
      return this.sort === column.name ? "ascending" : this.sort === "-" + column.name ? "descending" : null;
    },
  },
  template: `
    <div class="grid" :class="{loading, stacks}" :aria-busy="loading">
      <input v-if="searchable" v-model="typed" @input="search" @keydown.enter="ask({})" type="search" class="search"
        aria-label="Filter" placeholder="Filter by words, or column>value" maxlength="500" />
      <p v-if="problem" class="notice problem" role="alert">{{ problem }}</p>
      <p v-if="!rows.length" class="quiet none">{{ filter ? "No row passes this filter." : empty }}</p>
      <div v-else class="scroller" tabindex="0">
        <table :aria-label="label">
          <thead><tr>
            <th v-for="column in columns" scope="col" :class="column.look" :aria-sort="sorted(column)">
              <button v-if="download && column.name" @click="order(column)">{{ column.title }}</button>
              <template v-else>{{ column.title }}</template>
              <small v-if="column.note">{{ column.note }}</small>
            </th>
          </tr></thead>
          <tbody><tr v-for="(row, r) in rows" :class="row.look">
            <td v-for="(cell, c) in row.cells" :class="[columns[c].look, cell.look]" :title="cell.hint"
              :data-title="cell.text ? columns[c].title : null">
              <template v-if="cell.acts">
                <button v-for="[act, words] in cell.acts" class="act" @click="$emit('act', {stamp, row: r, act})">{{ words }}</button>
              </template>
              <input v-else-if="'picked' in cell" type="checkbox" :checked="cell.picked" aria-label="Select"
                @change="$emit('pick', {stamp, row: r, picked: $event.target.checked})" />
              <span v-else-if="cell.pieces">
                <component v-for="piece in cell.pieces" :is="piece.href ? 'a' : 'span'" :href="piece.href">{{ piece.text }}</component>
              </span>
              <component v-else :is="cell.href ? 'a' : 'span'" :href="cell.href">{{ cell.text }}</component>
            </td>
          </tr></tbody>
          <tfoot v-if="footer"><tr>
            <td v-for="(cell, c) in footer" :class="[columns[c].look, cell.look]" :data-title="cell.text ? c ? columns[c].title : '' : null">
              <span>{{ cell.text }}</span>
            </td>
          </tr></tfoot>
        </table>
      </div>
      <div v-if="download && total" class="foot">
        <span>{{ span }}</span>
        <template v-if="total > limit">
          <button class="act" :disabled="!offset" @click="ask({offset: Math.max(offset - limit, 0)})">Previous</button>
          <button class="act" :disabled="offset + limit >= total" @click="ask({offset: offset + limit})">Next</button>
        </template>
        <span class="exports">
          Export
          <a :href="download + 'csv'">CSV</a><a :href="download + 'xlsx'">Excel</a><a :href="download + 'parquet'">Parquet</a>
        </span>
      </div>
    </div>`,
};
