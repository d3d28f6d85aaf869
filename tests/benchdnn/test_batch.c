#include "../core/support.h"

#include "spec/benchdnn/perf_report.h"

#include <stdlib.h>

/* Each problem's id or reason for skipping, followed by a space; or the error. */
static short_text outcome_of(const char *text, size_t length) {
    short_text result;
    text_buffer ids = text_begin(result.text);
    error cause;
    batch *loaded = batch_parse("b", text, length, &cause);
    text_add(&ids, loaded == nullptr ? cause.text : "");
    for (int64_t index = 0; loaded != nullptr && index < batch_size(loaded); index++) {
        batch_problem problem;
        batch_get(loaded, index, &problem);
        text_format(&ids, "%s ",
                    problem.entry.skip_reason != nullptr ? problem.entry.skip_reason
                                                         : problem.entry.id);
    }
    batch_free(loaded);
    return result;
}

static short_text outcome(const char *text) {
    return outcome_of(text, strlen(text));
}

static void lines_mean_these_problems(void **) {
    static const char *const cases[][2] = {
        {"--pool ic3ih8kh3", "pool/max/2x3x8x8/dir=train/kernel=3 "},
        {"--pool --dir=fwd_i IC3IW30OW13KW3SW2PW0DW0",
         "pool/max/2x3x30/kernel=3/stride=2/pad_end=-3 "},
        {"--pool --dir=FWD_I ic1ic3iw4ow4kw2dw1", "pool/max/2x3x4/kernel=2/dilation=2/pad=1 "},
        {"--pool --dir=FWD_I ic1iw8ow4kw3sw2pw1", "pool/max/2x1x8/kernel=3/stride=2/pad=1 "},
        {"--pool --dir=FWD_I ic1iw2kw3sw2", "pool/max/2x1x2/kernel=3/stride=2/pad_end=1 "},
        {"--pool --dir=FWD_I mb4294967311ic1iw1kw1", "pool/max/4294967311x1x1/kernel=1 "},
        {"--binary --alg=SUB 2x3x4:2", "binary/sub/2x3x4/shape1=2x1x1 "},
        {"--binary --sdt=s8:u8 --stag=axb:abx --attr-scales=src0:common:0.5 2x3x4:2x3x4",
         "binary/add/2x3x4/dtype=s8/layout=nhwc/dtype1=u8/layout1=nchw/dst_dtype=f32/"
         "quant=src:0.5 "},
        {"--binary --strides=8x1::4x1 2x3:2x3", "binary/add/2x3/src_strides=8x1/dst_strides=4x1 "},
        {"--binary --inplace=true,false --attr-post-ops=,abs 2:2",
         "binary/add/2/inplace=true binary/add/2 binary/add/2/inplace=true/post_ops=abs "
         "binary/add/2/post_ops=abs "},
        {"--binary --alg=mul 2:2 --alg= 3:3 --alg=min --reset 4:4",
         "binary/mul/2 binary/add/3 binary/add/4 "},
        {"--binary --match=x3 2x2:1 2x3:2x3 --prelu --dir=BWD_DW 2x4:1x4",
         "binary/add/2x3 prelu/2x4/dir=backward "},
        {"--eltwise 2x3_n\"name\" 5n\"4x_n\"", "eltwise/relu/2x3 eltwise/relu/5 "},
        {"--eltwise --alg=swish,TANH --alpha=0,1 --beta=3 8",
         "eltwise/swish/8/alpha=0 eltwise/swish/8 eltwise/tanh/8 eltwise/tanh/8 "},
        {"--eltwise --alg=clip_v2,eltwise_exp_use_dst_for_bwd --beta=6 2",
         "eltwise/clip/2/alpha=0/beta=6 eltwise/exp/2 "},
        {"--eltwise --dir=FWD_I --dt=s8 --tag=axb --mb=5 --inplace=true 2x3x4",
         "eltwise/relu/5x3x4/dtype=s8/layout=nhwc/inplace=true "},
        {"\xef\xbb\xbf--binary --alg=mul,\\\r\n min\r\n2X3:2X3\r\n",
         "binary/mul/2x3 binary/min/2x3 "},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_string_equal(outcome(cases[i][0]).text, cases[i][1]);
    }
    static const char utf16[] = "\xff\xfe-\0-\0p\0r\0e\0l\0u\0\n\0\x32\0:\0\x31\0";
    assert_string_equal(outcome_of(utf16, sizeof utf16 - 1).text, "prelu/2/dir=train ");
}

static void skips_have_names_and_errors_have_places(void **) {
    static const char *const cases[][2] = {
        {"--pool --alg=avg_np ic1iw4kw2pw2", "Invalid case: avg_np"},
        {"--binary --attr-post-ops=sum 1x3:2x3", "Invalid case: a broadcast first source"},
        {"--binary --inplace=true --attr-post-ops=sum 3:3", "Invalid case: in place with sum"},
        {"--binary --inplace=true --ddt=s8 3:3", "Invalid case: in place with another"},
        {"--binary --inplace=true --dtag=ba 3x2:3x2", "Invalid case: in place with another"},
        {"--eltwise --dir=BWD_D 3", "no backward pass"},
        {"--eltwise --alg=mish 3", "lacks this algorithm"},
        {"--eltwise --attr-dropout=0.5:1 3", "no dropout"},
        {"--eltwise --alg=clip --alpha=1 3", "Invalid case: clip"},
        {"--eltwise --alg=add 3", "'add' is not an algorithm here"},
        {"--eltwise --alpha=0;5 3", "--alpha: '0;5' is not a number"},
        {"--eltwise 3:3", "one shape such as"},
        {"--prelu --sdt=f64 3:3", "Data type not supported"},
        {"--pool ic1iw4kw2\n  --dt=s8", "b:2:3: --dt=s8 follows the last descriptor"},
        {"--pool ic1iw4kw2 --mode=P", "--mode=P follows the last descriptor"},
        {"--pool ic1iw4kw2 --start=1 ic1iw5kw2", "put it before the first descriptor"},
        {"--pool\n--dt=f33 ic1iw4kw2", "b:2:1: --dt: 'f33' is not a type"},
        {"--pool --tags=abx ic1iw4kw2", "did you mean 'tag'?"},
        {"--pool\n--tag=abcd\nic1iw4kw2", "b:2:1: --tag, for ic1iw4kw2"},
        {"--pool\n\n ic1iw4", "b:3:2: ic1iw4: iw, kw and sw"},
        {"--pool ic1iw99999999999999999999kw1", "too large"},
        {"--pool mb281474976710656ic281474976710656iw9kw1", "too large"},
        {"--binary 4294967296x4294967296:1", "too large"},
        {"--binary 2x3:2x4", "does not broadcast"},
        {"--binary --attr-post-ops=elu:1 2:2", "not a post-op that ridgebench has"},
        {"--binary --match=\\( 2:2", "not a basic regular expression"},
        {"--binary --match=zzz 2:2", "nothing to run"},
        {"--binary --start=1 2:2", "nothing to run"},
        {"--binary", "nothing to run"},
        {"--binary --perf-template=%tmie% 2:2", "did you mean 'time'?"},
        {"--binary --batch=no_such_file", "no file 'no_such_file'"},
        {"--conv ic1iw4kw2", "not a driver that ridgebench has"},
        {"--engine=gpu --binary 2:2", "CPU only"},
        {"--dt=s8 --pool ic1iw4kw2", "must follow a driver"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_holds(outcome(cases[i][0]).text, cases[i][1]);
    }
}

static void templates_fill_in_work_and_bandwidth(void **) {
    static const char text[] = "--binary --alg=mul --attr-post-ops=abs 1000:1000_n=1+1";
    static const char template[] =
        "%idx%,%name%,%alg%,%attr%,%-time%,%0Mflops%,%+Mbw%,%Kibytes%,%obytes%";
    error cause;
    batch *loaded = batch_parse("b", text, strlen(text), &cause);
    batch_problem problem;
    batch_get(loaded, 0, &problem);
    char written[512];
    FILE *stream = fmemopen(written, sizeof written, "w");
    perf_write_header(stream, template);
    fputc('\n', stream);
    perf_write_row(
        stream, template,
        &(perf_facts){.problem = &problem, .index = 7, .min_ms = 0.5, .mean_ms = 1, .max_ms = 2});
    fclose(stream);
    assert_string_equal(written, "idx,name,alg,attr,min_time,avg_Mflops,max_Mbw,Kibytes,obytes\n"
                                 "7,'=1+1,mul,--attr-post-ops=abs,0.5,2,6,8,4000");
    batch_free(loaded);
}

static void some_problems_have_no_benchdnn_line(void **) {
    static const char *const cases[][2] = {
        {"binary/2/clamp=0:6", "no clamp"},
        {"binary/2/dtype=u8/quant=src:1:3", "no zero points"},
        {"pool/avg/1x1x3/kernel=2/pad=2", "would skip it"},
        {"pool/avg_pad/1x1x3/kernel=2/stride=2/ceil=true", "overhang"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const rb_problem problem = problem_named(cases[i][0]);
        char storage[PROBLEM_TEXT_SIZE];
        text_buffer line = text_begin(storage);
        error cause;
        assert_false(problem_to_benchdnn(&problem, "", &line, &cause));
        assert_holds(cause.text, cases[i][1]);
    }
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_mean_these_problems),
        cmocka_unit_test(skips_have_names_and_errors_have_places),
        cmocka_unit_test(templates_fill_in_work_and_bandwidth),
        cmocka_unit_test(some_problems_have_no_benchdnn_line),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
