// The names that tools give to a face's shapes, and what stands in for an expression that a face lacks.
// docs/reference/expressions.md gives their sources.
#pragma once

#include <array>
#include <string_view>

namespace sinew::faces {

/// Each word is NAME=MEANING, or a name that is its own meaning. A word with * is read twice: the meaning has "Left"
/// and "Right" there, and the name has the vocabulary's own words for the sides.
struct Vocabulary {
    std::string_view title;
    std::array<std::string_view, 2> sides;
    std::string_view words;
};

/// A meaning is spelled as VRM 1.0 has it, or else as ARKit or Oculus does. Of two shapes of one mesh that mean the
/// same, the one from the earlier vocabulary is played.
inline constexpr auto vocabularies = std::to_array<Vocabulary>({
    {"ARKit",
     {"Left", "Right"},
     "eyeBlink*=blink* eyeLookDown* eyeLookIn* eyeLookOut* eyeLookUp* eyeSquint* eyeWide* jawForward jaw* jawOpen "
     "mouthClose mouthFunnel mouthPucker mouth* mouthSmile* mouthFrown* mouthDimple* mouthStretch* mouthRollLower "
     "mouthRollUpper mouthShrugLower mouthShrugUpper mouthPress* mouthLowerDown* mouthUpperUp* browDown* browInnerUp "
     "browOuterUp* cheekPuff cheekSquint* noseSneer* tongueOut"},
    {"Oculus",
     {},
     "viseme_sil=sil viseme_PP=PP viseme_FF=FF viseme_TH=TH viseme_DD=DD viseme_kk=kk viseme_CH=CH viseme_SS=SS "
     "viseme_nn=nn viseme_RR=RR viseme_aa=aa viseme_E=ee viseme_I=ih viseme_ih=ih viseme_O=oh viseme_oh=oh "
     "viseme_U=ou viseme_ou=ou v_sil=sil v_pp=PP v_ff=FF v_th=TH v_dd=DD v_kk=kk v_ch=CH v_ss=SS v_nn=nn v_rr=RR "
     "v_aa=aa v_e=ee v_ee=ee v_ih=ih v_oh=oh v_ou=ou sil PP FF TH DD kk CH SS nn RR"},
    {"VRM 1.0",
     {"Left", "Right"},
     "happy angry sad relaxed surprised aa ih ou ee oh blink blink* lookUp lookDown look* neutral"},
    {"VRM 0.x",
     {"L", "R"},
     "Joy=happy Angry=angry Sorrow=sad Fun=relaxed A=aa I=ih U=ou E=ee O=oh Blink=blink Blink_*=blink* LookUp=lookUp "
     "LookDown=lookDown LookLeft=lookLeft LookRight=lookRight Neutral=neutral"},
    {"VRoid",
     {"L", "R"},
     "Fcl_ALL_Neutral=neutral Fcl_ALL_Joy=happy Fcl_ALL_Angry=angry Fcl_ALL_Sorrow=sad Fcl_ALL_Fun=relaxed "
     "Fcl_ALL_Surprised=surprised Fcl_EYE_Close=blink Fcl_EYE_Close_*=blink* Fcl_EYE_Joy=happyEyes "
     "Fcl_EYE_Joy_*=happyEye* Fcl_EYE_Spread=eyeWide Fcl_BRW_Angry=browDown Fcl_BRW_Sorrow=browInnerUp "
     "Fcl_BRW_Surprised=browUp Fcl_MTH_A=aa Fcl_MTH_I=ih Fcl_MTH_U=ou Fcl_MTH_E=ee Fcl_MTH_O=oh Fcl_MTH_Close=PP "
     "Fcl_MTH_Fun=mouthSmile Fcl_MTH_Angry=mouthFrown"},
    {"Character Creator",
     {"L", "R"},
     "Eye_Blink=blink Eye_Blink_*=blink* Eye_Squint_*=eyeSquint* Eye_Wide_*=eyeWide* Eye_*_Look_Up=eyeLookUp* "
     "Eye_*_Look_Down=eyeLookDown* Eye_L_Look_L=eyeLookOutLeft Eye_L_Look_R=eyeLookInLeft Eye_R_Look_L=eyeLookInRight "
     "Eye_R_Look_R=eyeLookOutRight Brow_Drop_*=browDown* Brow_Raise_Inner_*=browInnerUp* "
     "Brow_Raise_Outer_*=browOuterUp* Cheek_Raise_*=cheekSquint* Cheek_Puff_*=cheekPuff* Nose_Sneer_*=noseSneer* "
     "Jaw_Open=jawOpen Jaw_Forward=jawForward Jaw_*=jaw* Mouth_*=mouth* Mouth_Close=mouthClose "
     "Mouth_Smile_*=mouthSmile* Mouth_Frown_*=mouthFrown* Mouth_Dimple_*=mouthDimple* Mouth_Stretch_*=mouthStretch* "
     "Mouth_Press_*=mouthPress* Mouth_Up_Upper_*=mouthUpperUp* Mouth_Down_Lower_*=mouthLowerDown* "
     "Mouth_Shrug_Upper=mouthShrugUpper Mouth_Shrug_Lower=mouthShrugLower Tongue_Out=tongueOut V_None=sil V_Open=aa "
     "V_Explosive=PP V_Dental_Lip=FF V_Tight_O=oh V_Tight=ou V_Wide=ee V_Affricate=CH V_Lip_Open=ih Ah=aa AE=ee EE=ih "
     "IH=ih Oh=oh W_OO=ou Er=RR B_M_P=PP F_V=FF S_Z=SS Ch_J=CH T_L_D_N=DD K_G_H_NG=kk"},
    {"MMD",
     {},
     "あ=aa い=ih う=ou え=ee お=oh ん=PP まばたき=blink ウィンク２=blinkLeft ウィンク2=blinkLeft "
     "ｳｨﾝｸ２右=blinkRight ウィンク２右=blinkRight ウィンク2右=blinkRight 笑い=happyEyes ウィンク=happyEyeLeft "
     "ウィンク右=happyEyeRight びっくり=eyeWide じと目=eyeSquint 怒り=browDown 困る=browInnerUp 上=browUp "
     "にやり=mouthSmile 口角上げ=mouthSmile 口角下げ=mouthFrown ぺろっ=tongueOut"},
    {"Autodesk Character Generator",
     {"L", "R"},
     "AE_AA_h=aa AO_a_h=oh Ax_E_h=ee TD_I_h=ih UW_U_h=ou FV_h=FF S_h=SS SH_CH_h=CH MPB_Up_h=PP KG_h=kk "
     "MouthOpen_h=jawOpen JawFront_h=jawForward *jaw_h=jaw* Kiss_h=mouthPucker *eyeClose_h=blink* *eyeOpen_h=eyeWide* "
     "*squint_h=eyeSquint* *smileClose_h=mouthSmile* *mouthSad_h=mouthFrown* *lipUp_h=mouthUpperUp* "
     "*lipDown_h=mouthLowerDown* *lipSide_h=mouthStretch* *disgust_h=noseSneer* *blow_h=cheekPuff* "
     "*browUp_h=browInnerUp* LLbrowUp_h=browOuterUpLeft RRbrowUp_h=browOuterUpRight *browDown_h=browDown* "
     "t_AE_AA_h=aa t_AO_a_h=oh t_Ax_E_h=ee t_TD_I_h=ih t_UW_U_h=ou t_FV_h=FF t_S_h=SS t_SH_CH_h=CH t_MPB_h=PP "
     "t_KG_h=kk t_MouthOpen_h=jawOpen t_JawFront_h=jawForward t_*jaw_h=jaw* OutMiddle_tg_h=tongueOut"},
    {"plain words",
     {"Left", "Right"},
     "EyesClosed=blink EyesClose=blink EyeClose=blink EyeClosed=blink EyesBlink=blink CloseEyes=blink "
     "EyeClose*=blink* EyeClosed*=blink* Wink*=blink* MouthOpen=jawOpen OpenMouth=jawOpen OpenJaw=jawOpen "
     "Smile=mouthSmile MouthSmile=mouthSmile Smile*=mouthSmile* Frown=mouthFrown Frown*=mouthFrown* "
     "Squint*=eyeSquint* EyesWide*=eyeWide* BrowsDown*=browDown* BrowsUp*=browOuterUp* EyesLookUp=lookUp "
     "EyesLookDown=lookDown Pucker=mouthPucker Surprise=surprised uu=ou"},
});

/// "MEANING: CHOICE | CHOICE", best first. A choice is a list of meanings, each with its share where that is not 1, and
/// a face must have the first of them. A * is the side of the meaning before the colon, or both where that has none.
/// A choice that starts with ~ shows only a part of something larger, as a blink of both eyes does for a wink. It is
/// good for playing keys, and is never offered as the expression itself.
inline constexpr auto stand_ins = std::to_array<std::string_view>({
    "blink: blink* | happyEyes",
    "blink*: happyEye* | ~ blink .5",
    "happyEyes: happyEye* | ~ blink | ~ blink*",
    "happyEye*: ~ blink* | ~ happyEyes .5 | ~ blink .5",

    "lookLeft: eyeLookOutLeft eyeLookInRight",
    "lookRight: eyeLookOutRight eyeLookInLeft",
    "lookUp: eyeLookUp*",
    "lookDown: eyeLookDown*",
    "eyeLookOut*: ~ look* .5",
    "eyeLookInLeft: ~ lookRight .5",
    "eyeLookInRight: ~ lookLeft .5",
    "eyeLookUp*: ~ lookUp .5",
    "eyeLookDown*: ~ lookDown .5",

    "aa: jawOpen .7 mouthLowerDown* .2",
    "ee: jawOpen .35 mouthStretch* .4 mouthLowerDown* .3",
    "ih: jawOpen .15 mouthStretch* .3 mouthLowerDown* .4 mouthUpperUp* .2",
    "oh: jawOpen .45 mouthFunnel .6",
    "ou: mouthPucker .8 jawOpen .1 | jawOpen .2",
    "PP: mouthRollLower .3 mouthRollUpper .3 mouthPress* .3",
    "FF: mouthRollLower .6 mouthUpperUp* .3 | ih .3",
    "TH: ih .6 tongueOut .3",
    "DD: ee .6",
    "kk: ih .8",
    "CH: ih .6 ou .3",
    "SS: ih .6",
    "nn: DD | ee .5",
    "RR: ou .4 ee .3",
    "jawOpen: aa",
    "mouthFunnel: ~ oh .7",
    "mouthPucker: ou",
    "mouthStretch*: ~ ih .4",

    "happy: mouthSmile cheekSquint* .5 eyeSquint* .3 | happyEyes",
    "relaxed: mouthSmile .5",
    "angry: browDown noseSneer* .4 mouthFrown .4",
    "sad: browInnerUp mouthFrown .8 | mouthFrown",
    "surprised: eyeWide browUp jawOpen .3",
    "mouthSmile: mouthSmile* | ~ happy | ~ relaxed",
    "mouthSmile*: ~ mouthSmile .5 | ~ happy .5 | ~ relaxed .5",
    "mouthFrown: mouthFrown* | ~ sad",
    "mouthFrown*: ~ mouthFrown .5 | ~ sad .5",
    "browDown: browDown* | ~ angry",
    "browDown*: ~ browDown .5 | ~ angry .5",
    "browUp: browOuterUp* browInnerUp",
    "browOuterUp*: ~ browUp .5",
    "browInnerUp: browInnerUp*",
    "browInnerUp*: ~ browInnerUp .5",
    "eyeWide: eyeWide* | ~ surprised",
    "eyeWide*: ~ eyeWide .5 | ~ surprised .5",
    "eyeSquint: eyeSquint*",
    "eyeSquint*: ~ eyeSquint .5",
    "cheekPuff: cheekPuff*",
    "cheekPuff*: ~ cheekPuff .5",
});

} // namespace sinew::faces
