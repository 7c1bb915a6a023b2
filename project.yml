title: "spacy-ddi"
description: >-
  Train and package a pipeline that finds drug-drug interactions. Install the extra `train` first.
  docs/training.md describes the workflows.

vars:
  # "download", or a folder of local copies: corpora/DDICorpus-2013.zip, text/, lexicon/ and labels/
  data: "download"
  manifest: "assets/assets.json"
  text: "assets/downloads/text"
  vectors: "vectors/order.bin"
  config: "paper"
  gpu_id: -1
  # The teachers' encoders, by name or folder, and the sizes of the long steps of `release`
  roberta: "FacebookAI/roberta-base"
  bert: "google-bert/bert-base-uncased"
  adapt_steps: 1200
  variants: 600000
  student_steps: 8000
  # The pipeline that tags, lemmatises and parses for the kernels
  parser: "en_core_web_sm"

directories: ["assets", "corpus", "vectors", "training", "metrics", "packages"]

workflows:
  all: [fetch, convert, vectors, train, evaluate, package]
  reproduce: [fetch, convert, vectors, table3]
  release: [fetch, convert, names, vectors, pool, drugs-teacher, drugs-distil, labels-split, labels-drugs, drugs, views, adapt, teachers, distil, student, labels-gather, labels-teachers, labels-distil, labels, ship]
  ddi2011: [ddi2011-convert, ddi2011-members, fetch, vectors, ddi2011-neural, ddi2011-report]

commands:
  - name: fetch
    help: "Download the corpus and the unlabelled text, and verify them"
    script:
      - "python -m spacy_ddi.training.fetch ${vars.manifest} assets/downloads ddi2013 text --data '${vars.data}'"
    deps: ["${vars.manifest}"]
    outputs: [assets/downloads/ddi2013, assets/downloads/text]

  - name: convert
    help: "Convert the corpus XML to DocBin, holding out a tenth of the training documents"
    script:
      - "python -m spacy_ddi.training.convert assets/downloads/ddi2013/train corpus/train.spacy --dev corpus/dev.spacy"
      - "python -m spacy_ddi.training.convert assets/downloads/ddi2013/test corpus/test.spacy"
      - "python -m spacy_ddi.training.convert assets/downloads/ddi2013/test_ner corpus/test_ner.spacy"
    deps: [assets/downloads/ddi2013]
    outputs: [corpus/train.spacy, corpus/dev.spacy, corpus/test.spacy, corpus/test_ner.spacy]

  - name: vectors
    help: "Pretrain word vectors with the Order algorithm"
    script:
      - "python -m spacy_ddi.training.pretrain '${vars.text}' vectors/order.bin"
    deps: ["${vars.text}"]
    outputs: [vectors/order.bin]

  - name: train
    help: "Train the classifier that vars.config names: the paper's CNN by default"
    script:
      - "python -m spacy train configs/${vars.config}.cfg --output training/${vars.config} --gpu-id ${vars.gpu_id} --paths.train corpus/train.spacy --paths.dev corpus/dev.spacy --paths.word_vectors '${vars.vectors}'"
    deps: ["configs/${vars.config}.cfg", corpus/train.spacy, corpus/dev.spacy, "${vars.vectors}"]
    outputs: ["training/${vars.config}/model-best"]

  - name: evaluate
    help: "Score on the test set, with gold entities and from raw text"
    script:
      - "python -m spacy_ddi.training.evaluate training/${vars.config}/model-best corpus/test.spacy metrics/${vars.config} --gpu-id ${vars.gpu_id}"
    deps: ["training/${vars.config}/model-best", corpus/test.spacy]
    outputs: ["metrics/${vars.config}/scores.json", "metrics/${vars.config}/task9.2.txt"]

  - name: package
    help: "Build the pipeline's wheel, and the plugin's beside it"
    script:
      - "python -m spacy_ddi.training.assemble wheel training/${vars.config}/model-best packages"
    deps: ["training/${vars.config}/model-best"]
    outputs: [packages]

  - name: table3
    help: "Train the systems of the paper's Table 3 with three seeds each"
    script:
      - "python -m spacy_ddi.training.reproduce configs/paper.cfg assets/downloads/ddi2013/train corpus/dev.spacy corpus/test.spacy '${vars.vectors}' metrics/table3"
    deps: [configs/paper.cfg, assets/downloads/ddi2013, "${vars.vectors}"]
    outputs: [metrics/table3/table3.md]

  - name: paper-distilled
    help: "After `release`: train the paper's CNN on the teachers' pairs too"
    script:
      - "python -m spacy_ddi.training.distil student configs/paper.cfg corpus/distilled corpus/train.spacy '${vars.vectors}' training/paper_distilled --steps 2000 --size 256 --rate 0.002 --dropout 0.3 --gpu-id ${vars.gpu_id}"
      - "python -m spacy_ddi.training.evaluate training/paper_distilled corpus/test.spacy metrics/paper_distilled --gpu-id ${vars.gpu_id}"
    deps: [configs/paper.cfg, corpus/distilled, corpus/train.spacy, "${vars.vectors}"]
    outputs: [metrics/paper_distilled/scores.json]

  - name: names
    help: "Gather the lists of drug names. docs/release.md describes this workflow"
    script:
      - "python -m spacy_ddi.training.fetch ${vars.manifest} assets/downloads lexicon --data '${vars.data}'"
      - "python -m spacy_ddi.training.lexicon assets/downloads/lexicon corpus/names.jsonl"
    outputs: [corpus/names.jsonl]

  - name: pool
    help: "Collect the unlabelled sentences, less those of the test and training sets"
    script:
      - "python -m spacy_ddi.training.distil pool '${vars.text}' corpus/pool.jsonl corpus/train.spacy corpus/dev.spacy corpus/test.spacy corpus/test_ner.spacy"
    deps: ["${vars.text}", corpus/train.spacy, corpus/dev.spacy, corpus/test.spacy, corpus/test_ner.spacy]
    outputs: [corpus/pool.jsonl]

  - name: drugs-teacher
    help: "Train a large recogniser"
    script:
      - "python -m spacy train configs/drugs_teacher.cfg --output training/drugs_teacher --gpu-id ${vars.gpu_id} --paths.train corpus/train.spacy --paths.dev corpus/dev.spacy --paths.word_vectors '${vars.vectors}' --paths.lexicon corpus/names.jsonl"
    deps: [configs/drugs_teacher.cfg, corpus/names.jsonl, corpus/train.spacy, corpus/dev.spacy, "${vars.vectors}"]
    outputs: [training/drugs_teacher/model-last]

  - name: drugs-distil
    help: "Label drugs in the unlabelled sentences"
    script:
      - "python -m spacy_ddi.training.distil drugs training/drugs_teacher/model-last corpus/pool.jsonl corpus/train.spacy corpus/names.jsonl corpus/distilled_drugs.spacy"
    deps: [training/drugs_teacher/model-last, corpus/pool.jsonl]
    outputs: [corpus/distilled_drugs.spacy]

  - name: labels-split
    help: "Divide the annotated labels by ingredient. docs/labels.md describes the label steps"
    script:
      - "python -m spacy_ddi.training.fetch ${vars.manifest} assets/downloads nlm tac2018_train pk_ddi --data '${vars.data}'"
      - "python -m spacy_ddi.training.labels split assets/downloads corpus"
    deps: [corpus/train.spacy, corpus/dev.spacy, corpus/test.spacy, corpus/test_ner.spacy]
    outputs: [corpus/labels]

  - name: labels-drugs
    help: "Mark drugs, enzyme classes and foods in sentences of today's labels"
    script:
      - "python -m spacy_ddi.training.labels drugs training/drugs_teacher/model-last corpus/labels corpus/pool.jsonl corpus/label_drugs.spacy"
    deps: [training/drugs_teacher/model-last, corpus/labels, corpus/pool.jsonl]
    outputs: [corpus/label_drugs.spacy]

  - name: drugs
    help: "Train the recogniser"
    script:
      - "python -m spacy train configs/drugs.cfg --output training/drugs --gpu-id ${vars.gpu_id} --paths.train corpus/train.spacy --paths.dev corpus/dev.spacy --paths.word_vectors '${vars.vectors}' --paths.lexicon corpus/names.jsonl --paths.distilled corpus/distilled_drugs.spacy --paths.labels corpus/label_drugs.spacy"
    deps: [configs/drugs.cfg, corpus/distilled_drugs.spacy, corpus/label_drugs.spacy, corpus/names.jsonl, corpus/train.spacy, corpus/dev.spacy, "${vars.vectors}"]
    outputs: [training/drugs/model-last]

  - name: views
    help: "Blind the drugs of the unlabelled sentences, and list their pairs"
    script:
      - "python -m spacy_ddi.training.distil views training/drugs/model-last corpus/pool.jsonl corpus/sentences.msgpack corpus/pairs.msgpack"
    deps: [training/drugs/model-last, corpus/pool.jsonl]
    outputs: [corpus/sentences.msgpack, corpus/pairs.msgpack]

  - name: adapt
    help: "Go on with each encoder's masked-language training, on those sentences"
    script:
      - "python -m spacy_ddi.training.distil adapt '${vars.roberta}' corpus/sentences.msgpack training/encoders/roberta --steps ${vars.adapt_steps} --gpu-id ${vars.gpu_id}"
      - "python -m spacy_ddi.training.distil adapt '${vars.bert}' corpus/sentences.msgpack training/encoders/bert --steps ${vars.adapt_steps} --gpu-id ${vars.gpu_id}"
    deps: [corpus/sentences.msgpack]
    outputs: [training/encoders]

  - name: teachers
    help: "Fine-tune each encoder with two seeds"
    script:
      - "python -m spacy_ddi.training.distil teachers configs/transformer.cfg training/encoders/roberta training/teachers corpus/train.spacy corpus/dev.spacy --gpu-id ${vars.gpu_id}"
      - "python -m spacy_ddi.training.distil teachers configs/transformer.cfg training/encoders/bert training/teachers corpus/train.spacy corpus/dev.spacy --gpu-id ${vars.gpu_id}"
    deps: [configs/transformer.cfg, training/encoders, corpus/train.spacy, corpus/dev.spacy]
    outputs: [training/teachers]

  - name: teachers-vote
    help: "After `release`: make one pipeline of the teachers, and score it"
    script:
      - "python -m spacy_ddi.training.assemble vote training/teachers training/teachers_vote"
      - "python -m spacy_ddi.training.evaluate training/teachers_vote corpus/test.spacy metrics/teachers_vote --gpu-id ${vars.gpu_id}"
    deps: [training/teachers]
    outputs: [training/teachers_vote, metrics/teachers_vote/scores.json]

  - name: distil
    help: "Have the teachers label the pairs, and variants of them"
    script:
      - "python -m spacy_ddi.training.distil pairs training/teachers corpus/pairs.msgpack corpus/train.spacy '${vars.vectors}' corpus/distilled --made ${vars.variants} --gpu-id ${vars.gpu_id}"
    deps: [training/teachers, corpus/pairs.msgpack, corpus/train.spacy, "${vars.vectors}"]
    outputs: [corpus/distilled]

  - name: student
    help: "Train the default classifier and its screen on both kinds of pairs"
    script:
      - "python -m spacy_ddi.training.distil student configs/default.cfg corpus/distilled corpus/train.spacy '${vars.vectors}' training/student --steps ${vars.student_steps} --gpu-id ${vars.gpu_id}"
      - "python -m spacy_ddi.training.distil student configs/screen.cfg corpus/distilled corpus/train.spacy '${vars.vectors}' training/screen --steps 3500 --size 512 --rate 0.015 --dropout 0.03 --gpu-id ${vars.gpu_id}"
    deps: [configs/default.cfg, configs/screen.cfg, corpus/distilled, corpus/train.spacy, "${vars.vectors}"]
    outputs: [training/student, training/screen]

  - name: labels-gather
    help: "Gather the label model's lessons, and views of the unlabelled text"
    script:
      - "python -m spacy_ddi.training.labels gather training/drugs/model-last corpus '${vars.text}' corpus/label_views"
    deps: [training/drugs/model-last, corpus/labels, corpus/train.spacy, "${vars.text}"]
    outputs: [corpus/label_views]

  - name: labels-teachers
    help: "Fine-tune three teachers on the lessons"
    script:
      - "python -m spacy_ddi.training.labels teacher corpus/label_views training/encoders/roberta training/label_teachers --seed 0 --gpu-id ${vars.gpu_id}"
      - "python -m spacy_ddi.training.labels teacher corpus/label_views training/encoders/bert training/label_teachers --seed 1 --gpu-id ${vars.gpu_id}"
      - "python -m spacy_ddi.training.labels teacher corpus/label_views training/encoders/roberta training/label_teachers --seed 2 --gpu-id ${vars.gpu_id}"
    deps: [corpus/label_views, training/encoders]
    outputs: [training/label_teachers]

  - name: labels-distil
    help: "Have these teachers label the views, and variants of them"
    script:
      - "python -m spacy_ddi.training.labels answers corpus/label_views training/label_teachers '${vars.vectors}' corpus/label_answers --gpu-id ${vars.gpu_id}"
    deps: [corpus/label_views, training/label_teachers, "${vars.vectors}"]
    outputs: [corpus/label_answers]

  - name: labels
    help: "Train the label model on their answers, and make it the package's own"
    script:
      - "python -m spacy_ddi.training.labels student corpus/label_answers '${vars.vectors}' spacy_ddi/weights/labels/model --gpu-id ${vars.gpu_id}"
    deps: [corpus/label_answers, "${vars.vectors}"]
    outputs: [spacy_ddi/weights/labels/model]

  - name: ship
    help: "Replace the package's weights, calibrate them, and score them"
    script:
      - "python -m spacy_ddi.training.assemble ship training/drugs/model-last"
      - "python -m spacy_ddi.training.assemble ship training/student"
      - "python -m spacy_ddi.training.assemble screen training/screen"
      - "python -m spacy_ddi.training.calibrate shipped corpus/dev.spacy training/calibrated"
      - "python -m spacy_ddi.training.assemble ship training/calibrated"
      - "python -m spacy_ddi.training.evaluate shipped corpus/test.spacy metrics/shipped --thresholds"
      - "python -m spacy_ddi.training.evaluate shipped corpus/test_ner.spacy metrics/shipped_ner"
      - "python -m spacy_ddi.training.labels score corpus/labels/test.jsonl metrics/labels.json"
    deps: [training/drugs/model-last, spacy_ddi/weights/labels/model, training/student, training/screen]
    outputs: [metrics/shipped/scores.json, metrics/shipped_ner/scores.json, metrics/labels.json]

  - name: ddi2011-convert
    help: "Download and parse the 2011 corpus. docs/ensemble.md describes this workflow"
    script:
      - "python -m spacy_ddi.training.fetch ${vars.manifest} assets/downloads ddi2011 --data '${vars.data}'"
      - "python -m spacy_ddi.training.ddi2011.convert assets/downloads/ddi2011 corpus/ddi2011 --parser '${vars.parser}'"
    outputs: [corpus/ddi2011]

  - name: ddi2011-members
    help: "Cross-validate and tune the three kernels and Moara, and predict the 2011 test set"
    script:
      - "python -m spacy_ddi.training.ddi2011.members corpus/ddi2011 configs training/ddi2011/members.msgpack"
    deps: [corpus/ddi2011, configs/apg.cfg, configs/kbsps.cfg, configs/moara.cfg, configs/sl.cfg]
    outputs: [training/ddi2011/members.msgpack]

  - name: ddi2011-neural
    help: "Train the neural member on the 2011 training documents"
    script:
      - "python -m spacy_ddi.training.ddi2011.neural corpus/ddi2011 configs/default.cfg '${vars.vectors}' training/ddi2011/neural.msgpack"
    deps: [corpus/ddi2011, configs/default.cfg, "${vars.vectors}"]
    outputs: [training/ddi2011/neural.msgpack]

  - name: ddi2011-report
    help: "Write the 2011 tables, the votes' predictions, and the pairs that every member gets wrong"
    script:
      - "python -m spacy_ddi.training.ddi2011.report corpus/ddi2011 training/ddi2011/members.msgpack training/ddi2011/neural.msgpack metrics/ddi2011"
    deps: [training/ddi2011/members.msgpack, training/ddi2011/neural.msgpack]
    outputs: [metrics/ddi2011]
