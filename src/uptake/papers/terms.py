"""Groups of terms that point the same way, so that a rare one borrows from the common ones."""

_GROUPS = {
    "domain": """
        medical clinical medicine healthcare patient patients radiology diagnosis diagnostic
        biomedical pathology drug molecular molecule molecules protein chemistry chemical
        materials biology biological legal law financial finance trading market advertising
        commerce recommendation recommender recommendations driving vehicle traffic robot robotic
        robotics robots manipulation navigation embodied uav wireless cybersecurity vulnerability
        education educational tutoring student_learning psychological mental emotion emotional
        empathetic sentiment social persuasion negotiation game games chess urban geospatial
        remote_sensing weather circuit verilog hardware rtl cad music poetry story creative
        industrial manufacturing scientific physics""",
    "task": """
        sql translation summarization captioning caption captions retrieval reranking ranking rag
        search_agents deep_research question_answering qa vqa grounding segmentation detection
        recognition extraction forecasting time_series table tables tabular chart charts document
        documents graph graphs theorem proving lean formal software repair kernel kernels gui web
        mobile computer_use dialogue conversational role_playing personalization personalized
        writing memory jailbreak jailbreaks attack attacks teaming safety unlearning watermarking
        privacy hallucination hallucinations factuality routing planning editing multilingual
        tool_calling function_calling code_generation judge judges""",
    "modality": """
        image images video videos visual vision multimodal audio speech spatial perception vlm
        vlms mllm mllms lvlms vla pixel scene""",
    "objective": """
        advantage advantages clipping clip clipped gradient gradients variance estimator
        estimators entropy kl divergence baseline_estimation ratio ratios importance_sampling
        trust_region surrogate normalization unbiased biased token_level sequence_level
        regularization regularizer reweighting reweights weighting credit_assignment critic
        value_function policy_updates policy_update objective""",
    "sampling": """
        rollout rollouts exploration curriculum replay off_policy on_policy sampling difficulty
        prompts group groups trajectories collapse diversity pass_k sample_efficiency""",
    "shaping": """
        reward_shaping dense sparse intrinsic process_reward process_rewards step_level turn_level
        length_penalty overthinking outcome_reward outcome_rewards self_rewarding confidence
        label_free unsupervised""",
    "algorithm": """
        grpo ppo dapo gspo rloo reinforce rlvr policy_optimization policy_gradient""",
    "general": """
        mathematical math aime aime24 aime25 amc math500 gsm8k olympiadbench minerva gpqa alfworld
        webshop reasoning_benchmarks model_scales model_families model_sizes backbones plug drop_in
        agnostic""",
    "pipeline": """
        two_stage three_stage multi_stage cold_start sft supervised_fine pipeline curate curated
        construct annotated synthesis synthesize dataset corpus""",
    "benchmark": """
        benchmark bench survey review taxonomy overview position perspective evaluation evaluate
        evaluating challenges directions""",
    "study": """
        study investigate analyze analysis examine find findings reveal reveals understanding
        empirical empirically systematic systematically controlled why whether theory theoretical
        theoretically prove characterize""",
    "system": """
        throughput latency gpu gpus asynchronous scheduling scheduler utilization speedup cluster
        distributed parallelism disaggregated infrastructure library workloads serving""",
    "preference": """
        dpo preference preferences pairwise bradley chosen rejected simpo kto alpacaeval""",
    "distillation": """distillation distill distilled distilling teacher teachers student opd""",
    "reward model": """
        reward_model reward_models reward_modeling rewardbench prm prms verifier verifiers rubric
        rubrics""",
    "inference": """
        training_free test_time inference_time decoding prompting steering without_training
        frozen in_context""",
    "report": """
        technical_report release open_source open_weight open_weights parameters parameter
        pre_training pretraining trillion activated family series foundation""",
}

_PARTS_OF_TRAINING = {
    "advantage": """
        advantage advantages baseline estimator estimation normalization critic
        value_function value_model group_relative""",
    "aggregation": """
        aggregation aggregate aggregates averaging mean sequence_level length_bias
        token_weighting""",
    "clipping": """
        clip clipping clipped trust_region ratio ratios bounds""",
    "credit": """
        credit step_level token_level turn_level process dense steps segment intermediate
        fine_grained attribution stepwise step_wise""",
    "entropy": """
        entropy entropy_collapse entropy_regularization""",
    "kl": """
        kl divergence divergences reference_policy reference_model regularization""",
    "length": """
        length lengths overthinking concise verbose redundant token_usage shorter
        compression budget efficient_reasoning verbosity redundancy""",
    "experts": """
        moe router routers mixture_of experts routing""",
    "several rewards": """
        multi_objective multi_reward objectives multiple_reward multiple_rewards pareto
        scalarization conflicting multi_task multi_domain""",
    "off-policy": """
        off_policy stale staleness replay asynchronous mismatch importance_sampling buffer
        reuse offline""",
    "selection": """
        sampling curriculum difficulty selection prompts rollout rollouts allocation hints
        hint tree branching hard samples filtering prefix prefixes""",
    "reward source": """
        intrinsic confidence label_free unsupervised self_rewarding majority rubric rubrics
        pseudo verifier calibration self_play""",
}

# `_` joins the two words of a pair.
TERM_GROUPS = {group: frozenset(terms.split()) for group, terms in _GROUPS.items()}
PART_GROUPS = {group: frozenset(terms.split()) for group, terms in _PARTS_OF_TRAINING.items()}
