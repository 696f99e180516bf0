#include "support/files.h"

#include "base/random.h"
#include "io/csv_writer.h"
#include "io/manifest.h"

static mx_manifest manifest;
static char problems[2048];

static void collect(const mx_error *problem) {
    snprintf(problems + strlen(problems), sizeof problems - strlen(problems), "%s\n",
             problem->message);
}

static bool read_text(const char *text, mx_error *error) {
    mx_manifest_free(&manifest);
    problems[0] = '\0';
    write_text("set/clips.csv", text);
    return mx_manifest_read("set/clips.csv", collect, &manifest, error);
}

static int make_set(void **state) {
    if (enter_scratch(state) != 0) return -1;
    shell("mkdir -p set/zoë/1 && touch set/a.flo");
    return 0;
}

TEST(every_way_of_saving_gives_the_same_row) {
    static const char *const SAVED[] = {
        "subject,path,label,onset,apex,fps,aus,site\n1,zoë/1,positive,46,,29.97,12,x\n",
        "\xef\xbb\xbfSubject;PATH;Label;Onset;Apex;FPS;AUs;Site\r\n01;zoë\\1;Positive;46;/"
        ";29,97;AU12;x\r\n;;;;;;;\r\n",
        "Clips, \"coded\" in "
        "May\r\rsubject\tpath\tlabel\tonset\tapex\tfps\taus\tsite\t\t\r\r1.0\tzoë/"
        "1\tpositive\t46.0\tNaN\t29.97\t12.0\tx",
        "sep=,\n site , \"label\",path,subject,fps,aus,onset\n\"x\",\" positive\xc2\xa0\",zoë/1 "
        ",001,\"29,97\",R12,46,,\n",
    };
    for (int index = 0; index < MX_COUNT(SAVED); index++) {
        assert_ok(read_text(SAVED[index], &error));
        const mx_manifest_row *row = manifest.rows;
        assert_int_equal(manifest.count, 1);
        assert_string_equal(row->subject, "1");
        assert_string_equal(row->path, "set/zoë/1");
        assert_string_equal(row->label, "positive");
        assert_string_equal(mx_manifest_cell(row, mx_manifest_find_column(&manifest, "site")), "x");
        assert_true(row->onset == 46 && row->apex == MX_NO_FRAME && !row->landmarks);
        assert_near(row->fps, 29.97, 0);
        assert_int_equal(row->action_units.states[12], MX_UNIT_PRESENT);
    }
}

TEST(all_faulty_rows_are_listed_by_number) {
    assert_fails(
        read_text(
            "subject,path,label,onset,apex,fps\r\n1,a.flo,x\r\n\r\n1,b.flo,x\r\n,a.flo,x\r\n"
            "1,a.flo,\"x\ny\",9,3\r\n1,a.flo,x,\"5,000\"\r\n1,a.flo,x,,,0\r\n1,a.flo,x,,,29,97\r\n",
            &error),
        MX_ERROR_INPUT, "6 of 7 rows");
    static const char *const EXPECTED[] = {"set/clips.csv, row 4: path set/b.flo does not exist",
                                           "row 5: subject is blank",
                                           "row 6: apex 3 is before onset 9",
                                           "row 7: onset must be a whole number",
                                           "row 8: fps must be from",
                                           "row 9: it has 7 cells"};
    for (int index = 0; index < MX_COUNT(EXPECTED); index++)
        if (!strstr(problems, EXPECTED[index]))
            fail_msg("no \"%s\" in:\n%s", EXPECTED[index], problems);
}

TEST(a_file_that_is_no_manifest_says_why) {
    assert_fails(read_text("", &error), MX_ERROR_INPUT, "subject, path, label");
    assert_fails(read_text("Title\nsubject;path;emotion\n", &error), MX_ERROR_INPUT,
                 "row 2 has no column \"label\"");
    assert_fails(read_text("subject,path,label,Label\n", &error), MX_ERROR_INPUT, "two columns");
    assert_fails(read_text("subject,path,label\n", &error), MX_ERROR_INPUT, "no clips");
    assert_fails(read_text("subject,path,label\n1,a.flo,\"x\n2,a.flo,y\n", &error), MX_ERROR_INPUT,
                 "row 2: a quotation mark");
    write_bytes("wide.csv", "\xff\xfes\0u\0", 6);
    assert_fails(mx_manifest_read("wide.csv", NULL, &manifest, &error), MX_ERROR_INPUT, "UTF-16");
}

static bool read_subjects(const char *first, const char *second, mx_error *error) {
    char text[256];
    snprintf(text, sizeof text, "dataset,subject,path,label\n%s,a.flo,x\nz,9,a.flo,x\n%s,a.flo,x\n",
             first, second);
    bool read = read_text(text, error);
    mx_manifest_free(&manifest);
    return read;
}

TEST(a_subject_in_two_spellings_is_refused) {
    static const char *const ALIKE[][2] = {
        {"a,s1", "a,S01"},          {"a,ann lee", "a,Ann-Lee."},
        {"a,zoë", "a,zoe\xcc\x88"}, {"a,s1", "a,\xef\xbc\xb3\xef\xbc\x91"},
        {"casme 2,1", "casme2,1"},  {"a,s1", ",s1"},
        {"NA,s1", "a,s01"}};
    static const char *const APART[][2] = {
        {"a,1-10", "a,11-0"}, {"a,s10", "a,s1"}, {"a,s0", "a,s"}, {"a,王", "a,李"},
        {"a,1", "b,1"},       {"ab,c", "a,bc"},  {"a,1", ",2"},   {"NA,1", ",1"}};
    for (int i = 0; i < MX_COUNT(ALIKE); i++)
        assert_fails(read_subjects(ALIKE[i][0], ALIKE[i][1], &error), MX_ERROR_INPUT, "in row 2");
    for (int i = 0; i < MX_COUNT(APART); i++)
        assert_ok(read_subjects(APART[i][0], APART[i][1], &error));
}

TEST(a_missing_label_is_no_class) {
    assert_fails(read_text("subject,path,label\n1,a.flo,NA\n1,a.flo,-\n1,a.flo,nan\n", &error),
                 MX_ERROR_INPUT, "2 of 3 rows");
    assert_non_null(strstr(problems, "row 2: the label NA means that it has none"));
}

TEST(a_formula_is_written_as_text) {
    FILE *stream = fopen("cell.csv", "w");
    mx_csv_write_text(stream, "=SUM(1,\"2\")");
    fclose(stream);
    assert_file_holds("cell.csv", "\"'=SUM(1,\"\"2\"\")\"");
}

TEST(any_text_that_is_written_is_read_back) {
    static const char ALPHABET[] = "a=+-@'\",;\n ";
    mx_random random = mx_random_stream(1, 0);
    for (int trial = 0; trial < 300; trial++) {
        char text[8] = "";
        for (int at = 0; at < 5; at++)
            text[at] =
                ALPHABET[mx_random_below(&random, (int)strlen(ALPHABET) - (at % 4 == 0 ? 2 : 0))];
        FILE *stream = fopen("set/clips.csv", "w");
        fputs("subject,path,label,clip\n1,a.flo,x,", stream);
        mx_csv_write_text(stream, text);
        fclose(stream);
        assert_ok(mx_manifest_read("set/clips.csv", NULL, &manifest, &error));
        assert_string_equal(manifest.rows[0].clip, text);
        mx_manifest_free(&manifest);
    }
}

int main(void) {
    if (!MX_HAS_LIBCSV) return skip_without("libcsv");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_of_saving_gives_the_same_row),
        cmocka_unit_test(all_faulty_rows_are_listed_by_number),
        cmocka_unit_test(a_file_that_is_no_manifest_says_why),
        cmocka_unit_test(a_subject_in_two_spellings_is_refused),
        cmocka_unit_test(a_missing_label_is_no_class),
        cmocka_unit_test(a_formula_is_written_as_text),
        cmocka_unit_test(any_text_that_is_written_is_read_back),
    };
    return cmocka_run_group_tests(tests, make_set, leave_scratch);
}
